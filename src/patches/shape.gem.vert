// The vertex shader of [shape.gem]. src/pd/gem/vertex_buffer.c fills these attributes.
#version 110

varying vec2 picture; // The picture runs from -1 to 1 both ways.
varying vec2 local;
varying vec4 parameters;
varying vec4 color;

void main() {
    picture = gl_Vertex.xy;
    local = gl_MultiTexCoord0.xy;
    parameters = vec4(gl_Normal, gl_Vertex.z);
    color = gl_Color;
    gl_Position = gl_ProjectionMatrix * vec4(picture, 0.0, 1.0);
}
