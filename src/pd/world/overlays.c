// Keeps the linked list of a world's overlays.
#include "pd/world/overlays.h"

void overlays_add(Overlays *overlays, Overlay *overlay) {
    overlay->next = overlays->first;
    overlays->first = overlay;
}

void overlays_remove(Overlays *overlays, const Overlay *overlay) {
    for (Overlay **link = &overlays->first; *link; link = &(*link)->next) {
        if (*link == overlay) {
            *link = overlay->next;
            overlays->revision++;
            return;
        }
    }
}

bool overlays_list(const Overlays *overlays, Handles *handles) {
    for (const Overlay *overlay = overlays->first; overlay; overlay = overlay->next) {
        if (!overlay->list(overlay->owner, handles)) {
            return false;
        }
    }
    return true;
}

void overlays_set_view(Overlays *overlays, Bounds area, double pixel_size) {
    bool is_same = pixel_size == overlays->pixel_size &&
                   vector_equal(area.low, overlays->view_area.low) &&
                   vector_equal(area.high, overlays->view_area.high);
    overlays->revision += !is_same && overlays->first;
    overlays->view_area = area;
    overlays->pixel_size = pixel_size;
}
