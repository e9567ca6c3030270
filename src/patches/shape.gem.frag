// The fragment shader of [shape.gem]. It paints a rounded box or copies a layer of a trail, and its
// result has premultiplied alpha.
#version 110

uniform sampler2D layer;

varying vec2 picture;
varying vec2 local;
varying vec4 color;

// For a box, these are its half sizes, the width of its outline or 0, and its radius. For a layer,
// they are the share of full opacity that it loses, a number that chooses the noise, and -1.
varying vec4 parameters;

const float TINY = 1e-9;

// The signed distance is divided by the length of its gradient on the screen, which gives pixels
// under any stretch or keystone correction.
float pixels_outside_box(vec2 half_size, float radius) {
    vec2 beyond = abs(local) - half_size + radius;
    bool at_corner = beyond.x > 0.0 && beyond.y > 0.0;
    vec2 side = beyond.x > beyond.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    vec2 normal = at_corner ? normalize(beyond) : side;
    float outside = dot(beyond, normal) - radius;
    normal *= 2.0 * step(0.0, local) - 1.0;
    vec2 gradient = vec2(dot(normal, dFdx(local)), dot(normal, dFdy(local)));
    return outside / max(length(gradient), TINY);
}

float picture_coverage() {
    vec2 across = dFdx(picture);
    vec2 up = dFdy(picture);
    vec2 inside = (1.0 - abs(picture)) / max(sqrt(across * across + up * up), TINY);
    return clamp(0.5 + min(inside.x, inside.y), 0.0, 1.0);
}

vec4 box() {
    float outside = pixels_outside_box(parameters.xy, parameters.w);
    float border = parameters.z;
    float depth = border > 0.0 ? border / 2.0 - abs(outside) : -outside;
    return vec4(color.rgb, 1.0) * color.a * clamp(0.5 + depth, 0.0, 1.0) * picture_coverage();
}

// Dithering lets a loss of less than one step of 8 bits add up over the frames. The noise steps by
// the golden ratio from frame to frame, so each pixel's rounding errors cancel quickly.
vec4 faded_layer() {
    vec4 past = texture2D(layer, picture / 2.0 + 0.5);
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)) + 0.618034 * parameters.y);
    return past * max(past.a - parameters.x, 0.0) / max(past.a, TINY) + 0.98 * (noise - 0.5) / 255.0;
}

void main() {
    gl_FragColor = parameters.z < 0.0 ? faded_layer() : box();
}
