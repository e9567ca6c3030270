// Adds a folder to Pd's search path, with the message that deken uses.
#include "pd/runtime/search_path.h"

#include <m_pd.h>

enum { UNTIL_PD_QUITS = -1 };

// Pd expects the spelling of its dialogs: a plus sign in front, and every other one doubled.
static t_symbol *dialog_spelling(const char *text) {
    char spelling[2 * MAXPDSTRING] = "+";
    size_t length = 1;
    for (; *text && length + 2 < sizeof spelling; text++) {
        if (*text == '+') {
            spelling[length++] = '+';
        }
        spelling[length++] = *text;
    }
    return gensym(spelling);
}

void search_path_add(const char *folder) {
    t_pd *pd = gensym("pd")->s_thing;
    if (pd) {
        pd_vmess(pd, gensym("add-to-path"), "si", dialog_spelling(folder), UNTIL_PD_QUITS);
    }
}
