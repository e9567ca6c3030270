// Writes numbers to a text file that Pd will parse.
#pragma once

#include <stdio.h>

// Writes a space, and then the fewest digits that read back as the same Pd number.
void file_put_number(FILE *file, double number);
