// Reads scales and the places of loudspeakers.
#include "pd/sound/sound_reader.h"

bool read_scale_degrees(Reader *reader, Scale *scale) {
    if (!reader_at_number(reader)) {
        t_symbol *name = gensym("pentatonic");
        return (!reader_has_more(reader) || read_symbol(reader, "SCALE", &name)) &&
               read_end(reader) && scale_choose(scale, name->s_name, reader->problem);
    }
    if (reader->count > MOST_DEGREES) {
        return FAIL(reader->problem, "a scale has at most %d semitones", MOST_DEGREES);
    }
    Scale listed = {.root = scale->root};
    while (reader_has_more(reader)) {
        double semitone = 0;
        if (!read_between(reader, "a semitone", -127, 127, &semitone)) {
            return false;
        }
        listed.degrees[listed.count++] = (float)semitone;
    }
    *scale = listed;
    return true;
}

bool read_speakers(Reader *reader, Speakers *speakers) {
    int count = reader->count / 2;
    if (count == 0 || count > MOST_SPEAKERS || reader->count % 2 != 0) {
        return FAIL(reader->problem, "give X Y for each of 1 to %d loudspeakers, not %d numbers",
                    MOST_SPEAKERS, reader->count);
    }
    Vector places[MOST_SPEAKERS];
    for (int index = 0; index < count; index++) {
        if (!read_vector(reader, "X", "Y", &places[index])) {
            return false;
        }
    }
    speakers_place(speakers, places, count);
    return true;
}
