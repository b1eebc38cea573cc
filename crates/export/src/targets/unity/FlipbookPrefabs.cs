#if UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.IO;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

namespace Emberkit
{
    /// <summary>Makes a prefab beside each NAME.flipbook.json. A new bake changes only a lifetime that nobody has edited.</summary>
    sealed class FlipbookPrefabs : AssetPostprocessor
    {
        const string Ending = ".flipbook.json";

        /// <summary>In the order of Attributes, in FlipbookParticle.hlsl.</summary>
        static readonly List<ParticleSystemVertexStream> Streams = new List<ParticleSystemVertexStream>
        {
            ParticleSystemVertexStream.Position, ParticleSystemVertexStream.Color,
            ParticleSystemVertexStream.UV, ParticleSystemVertexStream.AgePercent, ParticleSystemVertexStream.InvStartLifetime,
            ParticleSystemVertexStream.Center, ParticleSystemVertexStream.Rotation,
            ParticleSystemVertexStream.StableRandomX, ParticleSystemVertexStream.AnimFrame, ParticleSystemVertexStream.AnimBlend,
        };

        [Serializable]
        sealed class Settings
        {
            public float seconds = 1;
            public bool loop = false;
        }

        /// <summary>The first export arrives together with this script, before it can be told of imports.</summary>
        [InitializeOnLoadMethod]
        static void MakeAllSoon()
        {
            EditorApplication.delayCall += () => MakeAll(AssetDatabase.GetAllAssetPaths());
        }

        static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom)
        {
            EditorApplication.delayCall += () => MakeAll(imported);
        }

        static void MakeAll(string[] paths)
        {
            foreach (string path in paths)
            {
                if (path.StartsWith("Assets/", StringComparison.Ordinal) && path.EndsWith(Ending, StringComparison.Ordinal) && File.Exists(path))
                {
                    Make(path.Substring(0, path.Length - Ending.Length), JsonUtility.FromJson<Settings>(File.ReadAllText(path)));
                }
            }
        }

        static void Make(string stem, Settings settings)
        {
            string path = stem + ".prefab", baked = JsonUtility.ToJson(settings);
            var material = AssetDatabase.LoadAssetAtPath<Material>(stem + "_particles.mat");
            bool exists = File.Exists(path);
            string before = exists ? AssetImporter.GetAtPath(path)?.userData : null;
            if (material == null || before == baked || (exists && string.IsNullOrEmpty(before))) return;

            GameObject root = exists ? PrefabUtility.LoadPrefabContents(path) : Fresh(Path.GetFileName(stem), material);
            var particles = root.GetComponent<ParticleSystem>();
            if (particles != null && (!exists || Mathf.Approximately(particles.main.startLifetime.constant, JsonUtility.FromJson<Settings>(before).seconds)))
            {
                SetTiming(particles, settings);
            }
            PrefabUtility.SaveAsPrefabAsset(root, path);
            if (exists) PrefabUtility.UnloadPrefabContents(root);
            else UnityEngine.Object.DestroyImmediate(root);

            AssetImporter importer = AssetImporter.GetAtPath(path);
            importer.userData = baked;
            importer.SaveAndReimport();
        }

        static GameObject Fresh(string name, Material material)
        {
            var root = new GameObject(name);
            var particles = root.AddComponent<ParticleSystem>();
            var main = particles.main;
            main.startSpeed = 0;
            main.startSize = 1;
            main.scalingMode = ParticleSystemScalingMode.Hierarchy;
            var emission = particles.emission;
            emission.rateOverTime = 0;
            emission.SetBursts(new[] { new ParticleSystem.Burst(0, 1) });
            var shape = particles.shape;
            shape.enabled = false;
            var renderer = root.GetComponent<ParticleSystemRenderer>();
            renderer.sharedMaterial = material;
            renderer.shadowCastingMode = ShadowCastingMode.Off;
            // By default a particle is kept under half the screen's size.
            renderer.maxParticleSize = 1000;
            renderer.SetActiveVertexStreams(Streams);
            return root;
        }

        static void SetTiming(ParticleSystem particles, Settings settings)
        {
            // The duration cannot change while it plays.
            particles.Stop(true, ParticleSystemStopBehavior.StopEmittingAndClear);
            var main = particles.main;
            main.duration = settings.seconds;
            main.startLifetime = settings.seconds;
            // One particle lives on and on, so a loop keeps its random start and has no seam.
            main.loop = false;
            main.ringBufferMode = settings.loop ? ParticleSystemRingBufferMode.LoopUntilReplaced : ParticleSystemRingBufferMode.Disabled;
        }
    }
}
#endif
