// The named scales, and arithmetic on pitches that gives the same bits on every platform.
#include "core/sound/scale.h"

#include "core/base/array.h"
#include "core/base/exponential.h"
#include "core/base/vector.h"

#include <string.h>

#define LOG_OF_2 0.69314718055994530942

// Each scale is written as the twelve semitones of an octave, with an x on those that it has.
static const struct {
    const char *name;
    const char *semitones;
} NAMED_SCALES[] = {
    {"pentatonic", "x.x.x..x.x.."}, {"major", "x.x.xx.x.x.x"},      {"minor", "x.xx.x.xx.x."},
    {"ionian", "x.x.xx.x.x.x"},     {"dorian", "x.xx.x.x.xx."},     {"phrygian", "xx.x.x.xx.x."},
    {"lydian", "x.x.x.xx.x.x"},     {"mixolydian", "x.x.xx.x.xx."}, {"aeolian", "x.xx.x.xx.x."},
    {"locrian", "xx.x.xx.x.x."},    {"blues", "x..x.xxx..x."},      {"whole", "x.x.x.x.x.x."},
    {"chromatic", "xxxxxxxxxxxx"},
};

bool scale_choose(Scale *scale, const char *name, Problem *problem) {
    for (size_t index = 0; index < COUNT_OF(NAMED_SCALES); index++) {
        if (strcmp(name, NAMED_SCALES[index].name) != 0) {
            continue;
        }
        scale->count = 0;
        for (int semitone = 0; semitone < 12; semitone++) {
            if (NAMED_SCALES[index].semitones[semitone] == 'x') {
                scale->degrees[scale->count++] = (float)semitone;
            }
        }
        return true;
    }
    return FAIL(
        problem,
        "no scale is named '%.40s': use pentatonic, major, minor, ionian, dorian, phrygian, "
        "lydian, mixolydian, aeolian, locrian, blues, whole, chromatic or a list of semitones",
        name);
}

double scale_pitch_of_step(const Scale *scale, double step) {
    assert(scale->count > 0);
    step = floor(step);
    double octave = floor(step / scale->count);
    return scale->root + 12 * octave + scale->degrees[(int)(step - octave * scale->count)];
}

double scale_round(const Scale *scale, double pitch) {
    assert(scale->count > 0);
    double nearest = INFINITY;
    for (int index = 0; index < scale->count; index++) {
        double degree = scale->root + scale->degrees[index];
        degree += 12 * nearest_whole((pitch - degree) / 12);
        nearest = fabs(degree - pitch) < fabs(nearest - pitch) ? degree : nearest;
    }
    return nearest;
}

double pitch_to_hertz(double pitch) {
    return 440 * exponential((pitch - 69) * (LOG_OF_2 / 12));
}

// The logarithm of a fraction f is 2 artanh((f - 1) / (f + 1)), whose series converges quickly.
double hertz_to_pitch(double hertz) {
    int octaves = 0;
    double fraction = frexp(hertz / 440, &octaves);
    double x = (fraction - 1) / (fraction + 1);
    double sum = 0;
    for (int power = 13; power > 0; power -= 2) {
        sum = 1.0 / power + x * x * sum;
    }
    return 69 + 12 * (octaves + 2 * x * sum / LOG_OF_2);
}
