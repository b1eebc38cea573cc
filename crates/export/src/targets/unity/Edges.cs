// Emberkit.asmdef defines this. The package's own define stays behind when it is removed.
#if EMBERKIT_POST_PROCESSING
using System;
using UnityEngine;
using UnityEngine.Rendering.PostProcessing;

namespace Emberkit
{
    /// <summary>Edges for Post-processing Stack v2. It runs before the built-in effects, so bloom acts on the lines.</summary>
    [Serializable]
    [PostProcess(typeof(EdgesRenderer), PostProcessEvent.BeforeStack, "Emberkit/Edges")]
    public sealed class Edges : PostProcessEffectSettings
    {
        {{ lines.settings }}

        public override bool IsEnabledAndSupported(PostProcessRenderContext context)
        {
            return enabled.value && Blend.value >= 0.1f;
        }
    }

    [UnityEngine.Scripting.Preserve]
    public sealed class EdgesRenderer : PostProcessEffectRenderer<Edges>
    {
        public override DepthTextureMode GetCameraFlags()
        {
            return settings.Lines.value == 0 ? DepthTextureMode.None : DepthTextureMode.Depth;
        }

        public override void Render(PostProcessRenderContext context)
        {
            var sheet = context.propertySheets.Get(Shader.Find("Hidden/Emberkit/Edges"));
            sheet.properties.SetVector("_EyeSize", new Vector2(context.screenWidth, context.screenHeight));
            {{ lines.uploads }}
            context.command.BlitFullscreenTriangle(context.source, context.destination, sheet, 0);
        }
    }
}
#endif
