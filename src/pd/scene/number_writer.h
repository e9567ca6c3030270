// Writes numbers to a text file that Pd will parse.
#pragma once

#include <stdio.h>

enum { NUMBER_BYTES = 32 };

// Writes a space, and then the fewest digits that read back as the same Pd number. The text must
// have room for NUMBER_BYTES. Returns its end, which has no terminator.
char *text_put_number(char *text, double number);

void file_put_number(FILE *file, double number);
