using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Emberkit
{
    /// <summary>
    /// Skins a mesh with dual quaternions or centers of rotation, in place of its SkinnedMeshRenderer. A compute shader
    /// writes the posed vertices, so any material works, and shadows follow. The mesh needs Read/Write on.
    /// </summary>
    [RequireComponent(typeof(SkinnedMeshRenderer))]
    [DefaultExecutionOrder(10000)]
    public sealed class Skinning : MonoBehaviour
    {
        public enum Method { DualQuaternion, Centers }

        [Tooltip("Centers need a model from `emberkit export unity`, imported with glTFast. Any other gets dual quaternions.")]
        public Method method = Method.Centers;

        SkinnedMeshRenderer source;
        ComputeShader shader;
        GameObject shown;
        Mesh mesh;
        GraphicsBuffer rest, joints, posed;
        Transform[] bones;
        Matrix4x4[] bindPoses;
        Vector4[] columns;
        bool hasCenters;

        void OnEnable()
        {
            source = GetComponent<SkinnedMeshRenderer>();
            shader = Resources.Load<ComputeShader>("EmberkitSkinning");
            if (!source.sharedMesh.isReadable)
            {
                Debug.LogError("Emberkit skinning must read the mesh; turn on Read/Write in its import settings.", this);
                enabled = false;
                return;
            }
            bones = source.bones;
            bindPoses = source.sharedMesh.bindposes;
            columns = new Vector4[4 * bones.Length];
            joints = new GraphicsBuffer(GraphicsBuffer.Target.Structured, columns.Length, 16);
            rest = new GraphicsBuffer(GraphicsBuffer.Target.Structured, source.sharedMesh.vertexCount, 96);
            rest.SetData(RestVertices(source.sharedMesh));
            mesh = WritableCopy(source.sharedMesh);
            posed = mesh.GetVertexBuffer(0);

            shown = new GameObject("Emberkit skin") { layer = gameObject.layer };
            shown.transform.SetParent(transform, false);
            shown.AddComponent<MeshFilter>().sharedMesh = mesh;
            var shownRenderer = shown.AddComponent<MeshRenderer>();
            shownRenderer.sharedMaterials = source.sharedMaterials;
            shownRenderer.shadowCastingMode = source.shadowCastingMode;
            source.enabled = false;
            // An Animator that sees no visible renderer of its own would stop.
            var animator = GetComponentInParent<Animator>();
            if (animator) animator.cullingMode = AnimatorCullingMode.AlwaysAnimate;
        }

        void LateUpdate()
        {
            var bounds = new Bounds(transform.InverseTransformPoint(bones[0].position), Vector3.zero);
            for (int bone = 0; bone < bones.Length; bone++)
            {
                Matrix4x4 joint = transform.worldToLocalMatrix * bones[bone].localToWorldMatrix * bindPoses[bone];
                for (int column = 0; column < 4; column++) columns[4 * bone + column] = joint.GetColumn(column);
                bounds.Encapsulate(transform.InverseTransformPoint(bones[bone].position));
            }
            bounds.Expand(source.sharedMesh.bounds.size.magnitude);
            mesh.bounds = bounds;
            joints.SetData(columns);
            shader.SetBuffer(0, "_Joints", joints);
            shader.SetBuffer(0, "_Rest", rest);
            shader.SetBuffer(0, "_Posed", posed);
            shader.SetInt("_Count", mesh.vertexCount);
            shader.SetInt("_UsesCenters", method == Method.Centers && hasCenters ? 1 : 0);
            shader.Dispatch(0, (mesh.vertexCount + 63) / 64, 1, 1);
        }

        void OnDisable()
        {
            if (!shown) return;
            foreach (var buffer in new[] { rest, joints, posed }) buffer.Dispose();
            Destroy(shown);
            Destroy(mesh);
            source.enabled = true;
        }

        static int UvSets(Mesh original)
        {
            int count = 0;
            while (count < 8 && original.HasVertexAttribute(VertexAttribute.TexCoord0 + count)) count++;
            return count;
        }

        Vector4[] RestVertices(Mesh original)
        {
            Vector3[] positions = original.vertices, normals = original.normals;
            Vector4[] tangents = original.tangents;
            BoneWeight[] weights = original.boneWeights;
            List<Vector2> xy = new List<Vector2>(), z = new List<Vector2>();
            int sets = UvSets(original);
            if (sets >= 2)
            {
                original.GetUVs(sets - 2, xy);
                original.GetUVs(sets - 1, z);
            }
            // No real UV set is a line along its edge. A blank one is a point, and so are the centers of a flat mesh.
            hasCenters = sets >= 2 && z.TrueForAll(uv => uv.y == 1) && (z.Exists(uv => uv.x != z[0].x) || original.bounds.size.z == 0);
            var vertices = new Vector4[6 * positions.Length];
            for (int at = 0; at < positions.Length; at++)
            {
                BoneWeight w = weights[at];
                vertices[6 * at] = positions[at];
                vertices[6 * at + 1] = normals.Length > 0 ? normals[at] : Vector3.up;
                vertices[6 * at + 2] = tangents.Length > 0 ? tangents[at] : new Vector4(1, 0, 0, 1);
                // Centers are in the last two UV sets. glTFast mirrors x, and flips v.
                vertices[6 * at + 3] = hasCenters ? new Vector3(-xy[at].x, 1 - xy[at].y, z[at].x) : positions[at];
                vertices[6 * at + 4] = new Vector4(w.boneIndex0, w.boneIndex1, w.boneIndex2, w.boneIndex3);
                vertices[6 * at + 5] = new Vector4(w.weight0, w.weight1, w.weight2, w.weight3);
            }
            return vertices;
        }

        /// <summary>A mesh whose first stream holds only what the compute shader writes.</summary>
        static Mesh WritableCopy(Mesh original)
        {
            var layout = new List<VertexAttributeDescriptor>
            {
                new VertexAttributeDescriptor(VertexAttribute.Position, VertexAttributeFormat.Float32, 3),
                new VertexAttributeDescriptor(VertexAttribute.Normal, VertexAttributeFormat.Float32, 3),
                new VertexAttributeDescriptor(VertexAttribute.Tangent, VertexAttributeFormat.Float32, 4),
            };
            bool hasColors = original.HasVertexAttribute(VertexAttribute.Color);
            if (hasColors) layout.Add(new VertexAttributeDescriptor(VertexAttribute.Color, VertexAttributeFormat.Float32, 4, 1));
            int sets = UvSets(original);
            for (int set = 0; set < sets; set++)
                layout.Add(new VertexAttributeDescriptor(VertexAttribute.TexCoord0 + set, VertexAttributeFormat.Float32, 2, 1));

            var copy = new Mesh { name = original.name, indexFormat = original.indexFormat };
            copy.vertexBufferTarget |= GraphicsBuffer.Target.Raw;
            copy.SetVertexBufferParams(original.vertexCount, layout.ToArray());
            if (hasColors) copy.SetColors(original.colors);
            var uvs = new List<Vector2>();
            for (int set = 0; set < sets; set++)
            {
                original.GetUVs(set, uvs);
                copy.SetUVs(set, uvs);
            }
            copy.subMeshCount = original.subMeshCount;
            for (int part = 0; part < original.subMeshCount; part++) copy.SetTriangles(original.GetTriangles(part), part, false);
            return copy;
        }
    }
}
