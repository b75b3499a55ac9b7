#version 330 core

// The picture is already tone mapped and encoded, so opaque pixels reach the screen unchanged.
uniform sampler2D picture;
uniform float checker_side;

in vec2 place;
out vec4 color;

void main() {
    vec4 pixel = texture(picture, place);
    ivec2 cell = ivec2(gl_FragCoord.xy / checker_side);
    vec3 checker = vec3(((cell.x + cell.y) & 1) == 0 ? 0.20 : 0.26);
    color = vec4(mix(checker, pixel.rgb, pixel.a), 1.0);
}
