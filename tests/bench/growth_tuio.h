// A TUIO frame as [netreceive -u -b] sends it, one atom for each byte.
#pragma once

#include <m_pd.h>

// Every cursor moves at each frame, and one is replaced by a new one.
void append_tuio_frame(t_binbuf *atoms, int cursors, int frame);
