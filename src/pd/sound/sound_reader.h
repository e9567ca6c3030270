// Reads the values that several of the sound objects take. Each takes all the remaining atoms, and
// on failure leaves its result as it was.
#pragma once

#include "core/sound/panner.h"
#include "core/sound/scale.h"
#include "pd/runtime/atom_reader.h"

// Reads the name of a scale, or a list of semitones. With no atoms, the scale is pentatonic.
bool read_scale_degrees(Reader *reader, Scale *scale);

// Reads X Y for each loudspeaker.
bool read_speakers(Reader *reader, Speakers *speakers);
