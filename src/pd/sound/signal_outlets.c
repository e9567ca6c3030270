// Copies chunks of single precision to Pd's signals, which may be of either precision.
#include "pd/sound/signal_outlets.h"

void signal_outlets_add(SignalOutlets *outlets, Object *object, int count) {
    assert(count <= MOST_SPEAKERS);
    outlets->count = count;
    for (int index = 0; index < count; index++) {
        outlet_new(&object->pd, gensym("signal"));
    }
}

void signal_outlets_attach(SignalOutlets *outlets, t_signal **signals) {
    for (int index = 0; index < outlets->count; index++) {
        outlets->vectors[index] = signals[index]->s_vec;
    }
    outlets->block_size = signals[0]->s_n;
    outlets->sample_rate = greater(signals[0]->s_sr > 0 ? signals[0]->s_sr : sys_getsr(), 1);
}

void signal_outlets_write(const SignalOutlets *outlets, int first, const Chunk *chunks) {
    int count = signal_outlets_chunk(outlets, first);
    for (int index = 0; index < outlets->count; index++) {
        t_sample *vector = outlets->vectors[index] + first;
        for (int sample = 0; sample < count; sample++) {
            vector[sample] = chunks ? chunks[index].samples[sample] : 0;
        }
    }
}

bool recording_find(t_symbol *name, Recording *recording) {
    PdArray array = {0};
    bool is_found = pd_array_find(name, &array);
    *recording = (Recording){pd_array_column(array), array.count, NULL};
    return is_found;
}
