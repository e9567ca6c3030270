// Each of these registers one class, or one family, with Pd.
#pragma once

void obb_setup(void);
void circle_setup(void);
void ellipse_setup(void);
void poly_setup(void);
void line_setup(void);
void composites_setup(void);
void torus_wrap_setup(void);
void collide_object_setup(void);
void collide_tilde_setup(void);
void world_object_setup(void);
void watch_setup(void);
void query_setup(void);
void drag_setup(void);
void outline_object_setup(void);
void view_setup(void);
void gem_feed_setup(void);
