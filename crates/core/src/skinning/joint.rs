//! A joint matrix, split into the parts that the three methods blend.

use glam::{DMat3, DQuat, DVec3, Mat3, Mat4, Quat, Vec4};

/// One joint, laid out as the kernel's `SkinJoint`. Its matrix is `rotation * stretch`, then a translation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Joint {
    /// The three rows of the whole matrix.
    pub rows: [Vec4; 3],
    /// The columns of its scale, shear and mirror. The fourth numbers are padding.
    pub stretch: [Vec4; 3],
    /// Its rotation, as a quaternion of either sign.
    pub rotation: Vec4,
    /// The dual part that goes with that sign.
    pub dual: Vec4,
}

impl Joint {
    /// The whole matrix.
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_cols(self.rows[0], self.rows[1], self.rows[2], Vec4::W).transpose()
    }
}

/// What the skinning kernels read, from each joint's world matrix times its inverse bind matrix.
///
/// Multiply the two first: blending rest and pose apart collapses the skin.
pub fn prepare_joints(matrices: &[Mat4]) -> Vec<Joint> {
    let prepare = |matrix: &Mat4| {
        let linear = Mat3::from_mat4(*matrix);
        let rotation = nearest_rotation(linear.as_dmat3()).as_quat();
        let stretch = Mat3::from_quat(rotation.conjugate()) * linear;
        Joint {
            rows: [0, 1, 2].map(|row| matrix.row(row)),
            stretch: [0, 1, 2].map(|column| stretch.col(column).extend(0.0)),
            rotation: rotation.into(),
            dual: Vec4::from(Quat::from_vec4(matrix.w_axis.with_w(0.0)) * rotation) * 0.5,
        }
    };
    matrices.iter().map(prepare).collect()
}

/// The rotation of the polar decomposition, by Newton's iteration with scaling (Higham, 1986).
fn nearest_rotation(matrix: DMat3) -> DQuat {
    let size = |m: DMat3| DVec3::new(m.x_axis.length(), m.y_axis.length(), m.z_axis.length()).length();
    let cofactors =
        |m: DMat3| DMat3::from_cols(m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis), m.x_axis.cross(m.y_axis));
    // Negating a mirror leaves it in the stretch, and treats every joint of a mirrored rig alike.
    let mut estimate = matrix * (if matrix.determinant() < 0.0 { -1.0 } else { 1.0 } / size(matrix));
    // Adding the cofactors also restores an axis that was scaled to nothing, so no inverse is needed.
    for _ in 0..20 {
        let next = estimate + cofactors(estimate) * (1.0 / size(cofactors(estimate)));
        estimate = next * (1.0 / size(next));
    }
    // A joint that is scaled to a line or a point has no rotation to speak of.
    if estimate.is_finite() { DQuat::from_mat3(&(estimate * 3_f64.sqrt())).normalize() } else { DQuat::IDENTITY }
}
