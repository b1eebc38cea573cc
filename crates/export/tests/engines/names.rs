use crate::helpers::*;

#[test]
fn a_name_reaches_code_and_paths_only_as_letters() {
    let contents = contents("../\"'*/ </script>\n{{name}} Дым煙", Grid::new(2, 2), 4, false);
    let plain = crate::helpers::contents("script_name_Дым煙", Grid::new(2, 2), 4, false);
    for target in targets::ALL.iter().filter(|target| target.layout().name != "web") {
        let folder = target.files(&contents).unwrap();
        assert!(folder.files.keys().any(|path| path.ends_with("/script_name_Дым煙_color.png")));
        let bytes = |folder: Folder| folder.files.into_iter().map(|(path, (bytes, _))| (path, bytes));
        assert!(bytes(folder).eq(bytes(target.files(&plain).unwrap())));
    }
}
