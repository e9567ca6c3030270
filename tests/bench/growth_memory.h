// The memory that a body takes, in worlds of 10,000 and 100,000 boxes.
#pragma once

void report_memory(void);
