use emberkit_core::Kernel;
use naga::back::{glsl, hlsl};

#[test]
fn every_kernel_translates_to_glsl_es_and_hlsl() {
    for Kernel { name: technique, wgsl, needs } in emberkit_core::kernels() {
        let stubs =
            needs.iter().map(|needed| format!("{needed} {{ return {}(); }}\n", needed.rsplit(' ').next().unwrap()));
        let shared = if technique == "color" { String::new() } else { emberkit_core::color::kernel().wgsl };
        let kernel: String = [shared, wgsl].into_iter().chain(stubs).collect();
        // naga only translates a module that has an entry point.
        let module = naga::front::wgsl::parse_str(&format!("{kernel}\n@fragment fn main() {{}}")).unwrap();
        assert!(module.global_variables.is_empty(), "{technique} declares a binding");
        let info = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty())
            .validate(&module)
            .unwrap();

        let (mut in_glsl, mut in_hlsl) = (String::new(), String::new());
        let options =
            glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
        let pipeline = glsl::PipelineOptions {
            shader_stage: naga::ShaderStage::Fragment,
            entry_point: "main".into(),
            multiview: None,
        };
        glsl::Writer::new(&mut in_glsl, &module, &info, &options, &pipeline, Default::default())
            .unwrap()
            .write()
            .unwrap();
        hlsl::Writer::new(&mut in_hlsl, &Default::default(), &Default::default()).write(&module, &info, None).unwrap();
        for name in module.functions.iter().filter_map(|(_, function)| function.name.as_ref()) {
            assert!(in_glsl.contains(name) && in_hlsl.contains(name), "{name} was lost in translation");
        }
    }
}
