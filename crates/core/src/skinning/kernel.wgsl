// Skinning. Blend a vertex's joints, turn the blend into a transform by one of the methods, and apply that:
//
//   let blend = skin_blend4(joints[j.x], joints[j.y], joints[j.z], joints[j.w], weights);
//   let transform = skin_dual_quaternion(blend);
//   let position = skin_position(transform, rest_position);
//
// For more than four joints, call skin_begin with the heaviest and skin_add with each of the others.

// What `prepare_joints` makes: 128 bytes. The joint's matrix is rotation * stretch, then a translation.
struct SkinJoint {
    // The matrix's rows. Not every shading language has a matrix of three by four.
    x: vec4f,
    y: vec4f,
    z: vec4f,
    stretch: mat3x3f,
    rotation: vec4f,
    dual: vec4f,
}

struct SkinBlend {
    sum: SkinJoint,
    heaviest: vec4f,
}

struct SkinTransform {
    matrix: mat3x3f,
    translation: vec3f,
}

fn skin_cofactors(m: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// Scaled to the size of a rotation.
fn skin_normalized(m: mat3x3f) -> mat3x3f {
    return m * inverseSqrt(max(dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2]), 1e-37) / 3.0);
}

fn skin_longer(a: vec4f, b: vec4f) -> vec4f {
    return select(a, b, dot(b, b) > dot(a, a));
}

// What `prepare_joints` does, for a host that has only each joint's world matrix times its inverse bind matrix.
fn skin_joint(joint: mat4x4f) -> SkinJoint {
    let basis = mat3x3f(joint[0].xyz, joint[1].xyz, joint[2].xyz);
    // Newton's iteration for the nearest rotation, which takes one step unless the joint is stretched.
    var m = skin_normalized(basis * select(1.0, -1.0, determinant(basis) < 0.0));
    for (var attempt = 0; attempt < 12; attempt++) {
        let before = m;
        m = skin_normalized(m + skin_normalized(skin_cofactors(m)));
        if distance(m[0], before[0]) + distance(m[1], before[1]) + distance(m[2], before[2]) < 1e-3 {
            break;
        }
    }
    // Each of these is the quaternion times one of its own parts, so the longest is the most precise.
    let trace = m[0].x + m[1].y + m[2].z;
    let sums = vec3f(m[1].z + m[2].y, m[2].x + m[0].z, m[0].y + m[1].x);
    let turns = vec3f(m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x);
    let own = 1.0 - trace + 2.0 * vec3f(m[0].x, m[1].y, m[2].z);
    let first = skin_longer(vec4f(turns, 1.0 + trace), vec4f(own.x, sums.z, sums.y, turns.x));
    let second = skin_longer(vec4f(sums.z, own.y, sums.x, turns.y), vec4f(sums.y, sums.x, own.z, turns.z));
    let q = normalize(skin_longer(first, second));
    let t = joint[3].xyz;
    let rows = transpose(joint);
    return SkinJoint(rows[0], rows[1], rows[2], transpose(m) * basis, q, 0.5 * vec4f(q.w * t + cross(t, q.xyz), -dot(t, q.xyz)));
}

fn skin_begin(heaviest: SkinJoint, weight: f32) -> SkinBlend {
    let j = heaviest;
    let sum = SkinJoint(j.x * weight, j.y * weight, j.z * weight, j.stretch * weight, j.rotation * weight, j.dual * weight);
    return SkinBlend(sum, j.rotation);
}

// A vertex's weights must sum to 1.
fn skin_add(blend: SkinBlend, joint: SkinJoint, weight: f32) -> SkinBlend {
    // q and -q are one rotation, but cancel in a sum.
    let signed_weight = select(weight, -weight, dot(joint.rotation, blend.heaviest) < 0.0);
    let sum = SkinJoint(
        blend.sum.x + joint.x * weight,
        blend.sum.y + joint.y * weight,
        blend.sum.z + joint.z * weight,
        blend.sum.stretch + joint.stretch * weight,
        blend.sum.rotation + joint.rotation * signed_weight,
        blend.sum.dual + joint.dual * signed_weight,
    );
    return SkinBlend(sum, blend.heaviest);
}

// Four joints as a file has them: in any order, and with weights that need not sum to 1.
fn skin_blend4(a: SkinJoint, b: SkinJoint, c: SkinJoint, d: SkinJoint, weights: vec4f) -> SkinBlend {
    let total = dot(weights, vec4f(1.0));
    let w = select(vec4f(1.0, 0.0, 0.0, 0.0), weights / total, total > 0.0);
    let first = select(a.rotation, b.rotation, w.y > w.x);
    let second = select(c.rotation, d.rotation, w.w > w.z);
    var blend = skin_begin(a, 0.0);
    blend.heaviest = select(first, second, max(w.z, w.w) > max(w.x, w.y));
    return skin_add(skin_add(skin_add(skin_add(blend, a, w.x), b, w.y), c, w.z), d, w.w);
}

fn skin_linear(blend: SkinBlend) -> SkinTransform {
    let sum = blend.sum;
    return SkinTransform(transpose(mat3x3f(sum.x.xyz, sum.y.xyz, sum.z.xyz)), vec3f(sum.x.w, sum.y.w, sum.z.w));
}

fn skin_rotate(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn skin_turned(blend: SkinBlend) -> mat3x3f {
    let q = normalize(blend.sum.rotation);
    let stretch = blend.sum.stretch;
    return mat3x3f(skin_rotate(q, stretch[0]), skin_rotate(q, stretch[1]), skin_rotate(q, stretch[2]));
}

// After Kavan, Collins, Zara and O'Sullivan, "Geometric Skinning with Approximate Dual Quaternion Blending", 2008.
fn skin_dual_quaternion(blend: SkinBlend) -> SkinTransform {
    let r = blend.sum.rotation;
    let d = blend.sum.dual;
    return SkinTransform(skin_turned(blend), (r.w * d.xyz - d.w * r.xyz + cross(r.xyz, d.xyz)) * (2.0 / dot(r, r)));
}

fn skin_position(transform: SkinTransform, position: vec3f) -> vec3f {
    return transform.matrix * position + transform.translation;
}

// -1 under a mirror, and else 1.
fn skin_handedness(transform: SkinTransform) -> f32 {
    return select(1.0, -1.0, determinant(transform.matrix) < 0.0);
}

// A direction that has collapsed, as under a joint scaled to nothing, stays as it was.
fn skin_unit(direction: vec3f, rest: vec3f) -> vec3f {
    return select(rest, normalize(direction), dot(direction, direction) > 1e-37);
}

// The cofactors are the inverse transpose without its division, which would also have undone a mirror's sign.
fn skin_normal(transform: SkinTransform, normal: vec3f) -> vec3f {
    return skin_unit(skin_cofactors(transform.matrix) * normal * skin_handedness(transform), normal);
}

fn skin_tangent(transform: SkinTransform, tangent: vec4f) -> vec4f {
    return vec4f(skin_unit(transform.matrix * tangent.xyz, tangent.xyz), tangent.w * skin_handedness(transform));
}
