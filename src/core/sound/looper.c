// The end of the recording is played together with its start, at constant power, so one lap is
// shorter than the recording by that overlap.
#include "core/sound/looper.h"

#define OVERLAP_SECONDS 0.02

static void cross_fade(Recording recording, double overlap, double position, double speed,
                       int count, float *output) {
    float end[CHUNK];
    recording_read(recording, position + (double)recording.count - overlap, speed, count, end);
    for (int sample = 0; sample < count; sample++) {
        double done = lesser((position + sample * speed) / overlap, 1);
        Rotation mix = rotation_from_degrees(90 * done * done * (3 - 2 * done));
        output[sample] = (float)(output[sample] * mix.sine + end[sample] * mix.cosine);
    }
}

double looper_run(Recording recording, double rate, double position, double speed, int count,
                  Chunk *output) {
    double overlap = floor(lesser(OVERLAP_SECONDS * rate, (double)recording.count / 4));
    double lap = greater((double)recording.count - overlap, 1);
    for (int done = 0; done < count;) {
        position = fmod(position, lap);
        int run = (int)lesser(ceil((lap - position) / speed), count - done);
        recording_read(recording, position, speed, run, &output->samples[done]);
        if (position < overlap) {
            cross_fade(recording, overlap, position, speed, run, &output->samples[done]);
        }
        position += run * speed;
        done += run;
    }
    return position;
}
