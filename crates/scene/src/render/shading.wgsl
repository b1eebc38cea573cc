
// Metallic-roughness shading, as appendix B of glTF 2.0 defines it.

const PI = 3.14159265;

struct Finish {
    diffuse: vec3f,
    // The reflectance when seen head on.
    specular: vec3f,
    roughness: f32,
}

fn finish_of(color: vec3f, metallic: f32, roughness: f32) -> Finish {
    // A smoother surface's highlight would be too bright for half floats.
    return Finish(color * (1.0 - metallic), mix(vec3f(0.04), color, metallic), clamp(roughness, 0.07, 1.0));
}

fn distribution_ggx(n_dot_h: f32, alpha2: f32) -> f32 {
    let d = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
    return alpha2 / (PI * d * d);
}

// Heitz's height-correlated form, with the microfacet model's denominator folded in.
fn visibility_smith(n_dot_l: f32, n_dot_v: f32, alpha2: f32) -> f32 {
    let seen = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2));
    return 0.5 / (seen + n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha2)));
}

fn fresnel_schlick(head_on: vec3f, grazing: vec3f, cosine: f32) -> vec3f {
    let x = saturate(1.0 - cosine);
    return mix(head_on, grazing, x * x * x * x * x);
}

// The light that leaves towards `to_eye`, for each unit that arrives from `to_light`.
fn reflected(finish: Finish, normal: vec3f, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let halfway = normalize(to_eye + to_light);
    let n_dot_l = saturate(dot(normal, to_light));
    let alpha2 = pow(finish.roughness, 4.0);
    let fresnel = fresnel_schlick(finish.specular, vec3f(1.0), dot(halfway, to_eye));
    let lobe = distribution_ggx(saturate(dot(normal, halfway)), alpha2) * visibility_smith(n_dot_l, max(dot(normal, to_eye), 1e-3), alpha2);
    return ((1.0 - fresnel) * finish.diffuse / PI + fresnel * lobe) * n_dot_l;
}

// A clear sky over pale ground, blurred as a surface of this roughness would see it.
fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
    let sky = mix(vec3f(0.62, 0.66, 0.72), vec3f(0.2, 0.33, 0.6), sqrt(saturate(direction.y)));
    let blur = 0.02 + roughness * roughness;
    return mix(vec3f(0.3, 0.27, 0.24), mix(sky, vec3f(0.27, 0.33, 0.44), roughness), smoothstep(-blur, blur, direction.y));
}

fn reflected_surroundings(finish: Finish, normal: vec3f, to_eye: vec3f) -> vec3f {
    let fresnel = fresnel_schlick(finish.specular, max(vec3f(1.0 - finish.roughness), finish.specular), dot(normal, to_eye));
    return finish.diffuse * surroundings(normal, 1.0) + fresnel * surroundings(reflect(-to_eye, normal), finish.roughness);
}
