// Adds the library's folder to Pd's search path, so that Pd finds the abstractions in it.
#pragma once

// [declare -path collide] cannot do this for a library in a folder that was given with `pd -path`.
// The folder is searched after those of the patch and of the preferences, and is never saved.
void search_path_extend(const char *folder);
