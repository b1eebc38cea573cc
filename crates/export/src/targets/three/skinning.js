/** @import { Material } from 'three' */
import { BasicDepthPacking, MeshDepthMaterial, MeshDistanceMaterial, REVISION, RGBADepthPacking } from 'three';
import { SKINNING_GLSL } from './generated.js';

/** @typedef {'linear' | 'dual-quaternion' | 'centers'} Method */

const CALLS = {
  linear: 'skin_linear(blend)',
  'dual-quaternion': 'skin_dual_quaternion(blend)',
  centers: 'skin_about_center(blend, (bindMatrix * vec4(_cor, 1.0)).xyz)',
};

/** The hooks that each patched material had before. @type {WeakMap<Material, Pick<Material, 'onBeforeCompile'> & {key: string}>} */
const originals = new WeakMap();

/**
 * Changes how a mesh's joints are blended, in its shadows too. Its materials are changed in place, so meshes that share
 * one share its method. `centers` needs the `_COR` attribute that `emberkit skin` bakes.
 * @param {import('three').SkinnedMesh} mesh
 * @param {Method} [method] By default centers if the mesh has them, and else dual quaternions.
 */
export function setSkinning(mesh, method = mesh.geometry.hasAttribute('_cor') ? 'centers' : 'dual-quaternion') {
  if (!(method in CALLS)) throw new Error(`there is no skinning method '${method}'; choose from ${Object.keys(CALLS).join(', ')}`);
  if (method === 'centers' && !mesh.geometry.hasAttribute('_cor')) throw new Error(`'${mesh.name}' has no centers; bake them with \`emberkit skin\``);
  // Until r182 a shadow map was a colour texture, with depth packed into it.
  mesh.customDepthMaterial ??= new MeshDepthMaterial({ depthPacking: parseInt(REVISION) < 182 ? RGBADepthPacking : BasicDepthPacking });
  mesh.customDistanceMaterial ??= new MeshDistanceMaterial();
  for (const material of [mesh.material, mesh.customDepthMaterial, mesh.customDistanceMaterial].flat()) {
    const original = originals.get(material) ?? { onBeforeCompile: material.onBeforeCompile, key: material.customProgramCacheKey() };
    originals.set(material, original);
    material.customProgramCacheKey = () => original.key + method;
    material.onBeforeCompile = (shader, renderer) => {
      original.onBeforeCompile.call(material, shader, renderer);
      shader.vertexShader = patched(shader.vertexShader, method);
    };
    material.needsUpdate = true;
  }
}

/**
 * @param {string} shader
 * @param {Method} method
 */
function patched(shader, method) {
  const chunks = {
    skinning_pars_vertex: /* glsl */ `
      #include <skinning_pars_vertex>
      ${SKINNING_GLSL}
      attribute vec3 _cor;
      SkinJoint boneAt(float index) { return skin_joint(getBoneMatrix(index)); }`,
    skinbase_vertex: /* glsl */ `
      SkinBlend blend = skin_blend4(boneAt(skinIndex.x), boneAt(skinIndex.y), boneAt(skinIndex.z), boneAt(skinIndex.w), skinWeight);
      SkinTransform skin = ${CALLS[method]};
      skin = SkinTransform(mat3(bindMatrixInverse) * skin.matrix * mat3(bindMatrix), (bindMatrixInverse * vec4(skin_position(skin, bindMatrix[3].xyz), 1.0)).xyz);`,
    skinnormal_vertex: /* glsl */ `
      objectNormal = skin_normal(skin, objectNormal);
      #ifdef USE_TANGENT
        objectTangent = skin_tangent(skin, vec4(objectTangent, 1.0)).xyz;
      #endif`,
    skinning_vertex: 'transformed = skin_position(skin, transformed);',
  };
  return Object.entries(chunks).reduce((text, [name, chunk]) => text.replace(`#include <${name}>`, () => `\n#ifdef USE_SKINNING\n${chunk}\n#endif\n`), shader);
}
