use crate::helpers::*;

#[test]
fn a_name_reaches_code_and_paths_only_as_letters() {
    let contents = contents("../\"'*/ </script>\n{{name}} Дым煙", Grid::new(2, 2), 4, false);
    let plain = crate::helpers::contents("script_name_Дым煙", Grid::new(2, 2), 4, false);
    for export in [three::folder, godot::folder, unity::folder, unreal::folder, wgsl::folder] {
        let folder = export(&contents).unwrap();
        assert!(folder.0.keys().any(|path| path.ends_with("/script_name_Дым煙_color.png")));
        assert!(folder.0 == export(&plain).unwrap().0);
    }
}
