// The lines that pass between harness.py and the driver, on Pd's standard input and output.
// A line is words with spaces between: a number, or a quote mark and then text in hexadecimal.
#pragma once

#include <m_pd.h>
#include <stdbool.h>

// Takes standard output for the replies. Whatever else is printed there goes to standard error.
void protocol_open(void);

// Reads the next command. False when the input has ended.
bool protocol_read_line(void);

// These take the command's next word, or all the rest. The caller frees the binbuf.
double protocol_take_number(void);
const char *protocol_take_text(void);
void *protocol_take_address(void);
t_binbuf *protocol_take_atoms(void);

// A reply is a kind, then its words, then the end of the line.
void protocol_begin(const char *kind);
void protocol_put_number(double number);
void protocol_put_text(const char *text);
void protocol_put_address(const void *address);
void protocol_put_atoms(int count, const t_atom *atoms);
void protocol_end(void);
