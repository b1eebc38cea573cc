// Translated by emberkit from its skinning kernel.

#ifndef EMBERKIT_COLOR
#define EMBERKIT_COLOR

float3 color_decode_srgb(float3 value)
{
    float3 curved = pow((max((value + (0.055).xxx), (0.0).xxx) / (1.055).xxx), (2.4).xxx);
    return lerp(curved, (value / (12.92).xxx), step(value, (0.04045).xxx));
}

float3 color_encode_srgb(float3 light)
{
    float3 curved_1 = ((1.055 * pow(max(light, (0.0).xxx), (0.41666666).xxx)) - (0.055).xxx);
    return lerp(curved_1, (light * 12.92), step(light, (0.0031308).xxx));
}

float color_peak(float3 color)
{
    return max(color.x, max(color.y, color.z));
}

// Straight alpha for a premultiplied pixel that may glow: alpha rises until it can carry the colour.
float4 color_unpremultiply(float4 pixel)
{
    float alpha = min(max(pixel.w, color_peak(pixel.xyz)), 1.0);
    return float4((pixel.xyz / (max(alpha, 1e-6)).xxx), alpha);
}

#endif

// What `prepare_joints` makes: 128 bytes. The joint's matrix is rotation * stretch, then a translation.
struct SkinJoint {
    float4 x;
    float4 y;
    float4 z;
    row_major float3x3 stretch;
    float4 rotation;
    float4 dual;
};

struct SkinBlend {
    SkinJoint sum;
    float4 heaviest;
};

struct SkinTransform {
    row_major float3x3 matrix_;
    float3 translation;
};

float3x3 skin_cofactors(float3x3 m)
{
    return float3x3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// Scaled to the size of a rotation.
float3x3 skin_normalized(float3x3 m_1)
{
    return mul(rsqrt((max(((dot(m_1[0], m_1[0]) + dot(m_1[1], m_1[1])) + dot(m_1[2], m_1[2])), 1e-37) / 3.0)), m_1);
}

float4 skin_longer(float4 a, float4 b)
{
    return ((dot(b, b) > dot(a, a)) ? b : a);
}

SkinJoint ConstructSkinJoint(float4 arg0, float4 arg1, float4 arg2, float3x3 arg3, float4 arg4, float4 arg5) {
    SkinJoint ret = (SkinJoint)0;
    ret.x = arg0;
    ret.y = arg1;
    ret.z = arg2;
    ret.stretch = arg3;
    ret.rotation = arg4;
    ret.dual = arg5;
    return ret;
}

// What `prepare_joints` does, for a host that has only each joint's world matrix times its inverse bind matrix.
SkinJoint skin_joint(float4x4 joint)
{
    float3x3 m_2 = (float3x3)0;
    int attempt = int(0);
    float3x3 basis = float3x3(joint[0].xyz, joint[1].xyz, joint[2].xyz);
    m_2 = skin_normalized(mul(((determinant(basis) < 0.0) ? -1.0 : 1.0), basis));
    for (; (attempt < int(12)); attempt = asint(asuint(attempt) + asuint(int(1)))) {
        {
            float3x3 before = m_2;
            m_2 = skin_normalized((m_2 + skin_normalized(skin_cofactors(m_2))));
            if ((((distance(m_2[0], before[0]) + distance(m_2[1], before[1])) + distance(m_2[2], before[2])) < 0.001)) {
                break;
            }
        }
    }
    float trace = ((m_2[0].x + m_2[1].y) + m_2[2].z);
    float3 sums = float3((m_2[1].z + m_2[2].y), (m_2[2].x + m_2[0].z), (m_2[0].y + m_2[1].x));
    float3 turns = float3((m_2[1].z - m_2[2].y), (m_2[2].x - m_2[0].z), (m_2[0].y - m_2[1].x));
    float3 own = (((1.0 - trace)).xxx + (2.0 * float3(m_2[0].x, m_2[1].y, m_2[2].z)));
    float4 q_1 = normalize(skin_longer(skin_longer(float4(turns, (1.0 + trace)), float4(own.x, sums.z, sums.y, turns.x)), skin_longer(float4(sums.z, own.y, sums.x, turns.y), float4(sums.y, sums.x, own.z, turns.z))));
    float3 t = joint[3].xyz;
    float4x4 rows = transpose(joint);
    const SkinJoint skinjoint = ConstructSkinJoint(rows[0], rows[1], rows[2], mul(basis, transpose(m_2)), q_1, (0.5 * float4(((q_1.w * t) + cross(t, q_1.xyz)), -(dot(t, q_1.xyz)))));
    return skinjoint;
}

SkinBlend ConstructSkinBlend(SkinJoint arg0, float4 arg1) {
    SkinBlend ret = (SkinBlend)0;
    ret.sum = arg0;
    ret.heaviest = arg1;
    return ret;
}

SkinBlend skin_begin(SkinJoint heaviest, float weight)
{
    SkinJoint sum = ConstructSkinJoint((heaviest.x * weight), (heaviest.y * weight), (heaviest.z * weight), mul(weight, heaviest.stretch), (heaviest.rotation * weight), (heaviest.dual * weight));
    const SkinBlend skinblend = ConstructSkinBlend(sum, heaviest.rotation);
    return skinblend;
}

// A vertex's weights must sum to 1.
SkinBlend skin_add(SkinBlend blend, SkinJoint joint_1, float weight_1)
{
    float signed_weight = ((dot(joint_1.rotation, blend.heaviest) < 0.0) ? -(weight_1) : weight_1);
    SkinJoint sum_1 = ConstructSkinJoint((blend.sum.x + (joint_1.x * weight_1)), (blend.sum.y + (joint_1.y * weight_1)), (blend.sum.z + (joint_1.z * weight_1)), (blend.sum.stretch + mul(weight_1, joint_1.stretch)), (blend.sum.rotation + (joint_1.rotation * signed_weight)), (blend.sum.dual + (joint_1.dual * signed_weight)));
    const SkinBlend skinblend_1 = ConstructSkinBlend(sum_1, blend.heaviest);
    return skinblend_1;
}

// Four joints as a file has them: in any order, and with weights that need not sum to 1.
SkinBlend skin_blend4(SkinJoint a_1, SkinJoint b_1, SkinJoint c, SkinJoint d, float4 weights)
{
    SkinBlend blend_1 = (SkinBlend)0;
    float total = dot(weights, (1.0).xxxx);
    float4 w = ((total > 0.0) ? (weights / (total).xxxx) : float4(1.0, 0.0, 0.0, 0.0));
    float4 first = ((w.y > w.x) ? b_1.rotation : a_1.rotation);
    float4 second = ((w.w > w.z) ? d.rotation : c.rotation);
    blend_1 = skin_begin(a_1, 0.0);
    blend_1.heaviest = ((max(w.z, w.w) > max(w.x, w.y)) ? second : first);
    const SkinBlend skinblend_2 = skin_add(skin_add(skin_add(skin_add(blend_1, a_1, w.x), b_1, w.y), c, w.z), d, w.w);
    return skinblend_2;
}

SkinTransform ConstructSkinTransform(float3x3 arg0, float3 arg1) {
    SkinTransform ret = (SkinTransform)0;
    ret.matrix_ = arg0;
    ret.translation = arg1;
    return ret;
}

SkinTransform skin_linear(SkinBlend blend_2)
{
    SkinJoint sum_2 = blend_2.sum;
    const SkinTransform skintransform = ConstructSkinTransform(transpose(float3x3(sum_2.x.xyz, sum_2.y.xyz, sum_2.z.xyz)), float3(sum_2.x.w, sum_2.y.w, sum_2.z.w));
    return skintransform;
}

float3 skin_rotate(float4 q, float3 v)
{
    return (v + (2.0 * cross(q.xyz, (cross(q.xyz, v) + (q.w * v)))));
}

float3x3 skin_turned(SkinBlend blend_3)
{
    float4 q_2 = normalize(blend_3.sum.rotation);
    float3x3 stretch = blend_3.sum.stretch;
    return float3x3(skin_rotate(q_2, stretch[0]), skin_rotate(q_2, stretch[1]), skin_rotate(q_2, stretch[2]));
}

// After Kavan, Collins, Zara and O'Sullivan, "Geometric Skinning with Approximate Dual Quaternion Blending", 2008.
SkinTransform skin_dual_quaternion(SkinBlend blend_4)
{
    float4 r = blend_4.sum.rotation;
    float4 d_1 = blend_4.sum.dual;
    const SkinTransform skintransform_1 = ConstructSkinTransform(skin_turned(blend_4), ((((r.w * d_1.xyz) - (d_1.w * r.xyz)) + cross(r.xyz, d_1.xyz)) * (2.0 / dot(r, r))));
    return skintransform_1;
}

float3 skin_position(SkinTransform transform, float3 position)
{
    return (mul(position, transform.matrix_) + transform.translation);
}

// -1 under a mirror, and else 1.
float skin_handedness(SkinTransform transform_1)
{
    return ((determinant(transform_1.matrix_) < 0.0) ? -1.0 : 1.0);
}

// A direction that has collapsed, as under a joint scaled to nothing, stays as it was.
float3 skin_unit(float3 direction, float3 rest)
{
    return ((dot(direction, direction) > 1e-37) ? normalize(direction) : rest);
}

// The cofactors are the inverse transpose without its division, which would also have undone a mirror's sign.
float3 skin_normal(SkinTransform transform_2, float3 normal)
{
    return skin_unit((mul(normal, skin_cofactors(transform_2.matrix_)) * skin_handedness(transform_2)), normal);
}

float4 skin_tangent(SkinTransform transform_3, float4 tangent)
{
    return float4(skin_unit(mul(tangent.xyz, transform_3.matrix_), tangent.xyz), (tangent.w * skin_handedness(transform_3)));
}

// After Le and Hodgins, "Real-time Skeletal Skinning with Optimized Centers of Rotation", 2016.
// The vertex turns about its baked `center`, which itself is skinned linearly.
SkinTransform skin_about_center(SkinBlend blend_5, float3 center_)
{
    const float3x3 turned_ = skin_turned(blend_5);
    const SkinTransform skintransform_2 = ConstructSkinTransform(turned_, (skin_position(skin_linear(blend_5), center_) - mul(center_, turned_)));
    return skintransform_2;
}
