//! `emberkit render` on scene files.

use emberkit_scene::description::Description;

use crate::helpers::*;

/// A square metre around the origin, at 64 px.
const FLAT: &str = "size = '64x64'\nshadow_size = 256\nfloor = false\n[camera]\nposition = [0, 0, 5]\ntarget = [0, 0, 0]\nheight = 1\n";

fn draw(scratch: &Scratch, scene: &str, flags: &str) -> RgbaImage {
    fs::write(scratch.path("scene.toml"), scene).unwrap();
    scratch.run(format!("render scene.toml -o out.png {flags}").trim());
    scratch.open("out.png")
}

#[test]
fn sprites_play_as_the_cpu_plays_them() {
    let scratch = Scratch::with_smoke();
    scratch.save_all("glow/glow_#.png", discs(13).map(|frame| rgba(&frame)));
    let cases = [
        ("--frames 5", "", [0.0, 1.37, 9.0]),
        ("--frames 4 --two-way --loop --alpha premultiplied", "", [3.5, 4.25, -0.75]),
        ("--frames 5 --pass emission=glow", "emission", [0.5, 2.0, 3.9]),
    ];
    for (flags, pass, positions) in cases {
        scratch.run(&format!("flipbook in -o book {flags}"));
        let (flag, key) =
            if pass.is_empty() { Default::default() } else { (format!(" --pass {pass}"), format!("pass = '{pass}'")) };
        for at in positions {
            scratch.run(&format!("play book -o play.png --backdrop black --at {at}{flag}"));
            let found =
                draw(&scratch, &format!("{FLAT}[[sprite]]\nflipbook = 'book'\nat = {at}\n{key}"), "--background 0,0,0");
            let (mean, largest) = difference(&found, &scratch.open("play.png"));
            assert!(mean < 0.3 && largest <= 3, "{flags} at {at}: mean {mean}, largest {largest}");
        }
    }
    let [alone, glowing] = ["pass = 'emission'", ""].map(|key| {
        draw(&scratch, &format!("{FLAT}[[sprite]]\nflipbook = 'book'\nat = 2\n{key}"), "--background 0,0,0")
    });
    assert!(
        glowing.iter().zip(alone.iter()).all(|(both, alone)| both >= alone) && difference(&glowing, &alone).0 > 1.0
    );
}

#[test]
fn keyframes_move_things_and_flags_override_them() {
    let scratch = Scratch::new();
    let scene = format!(
        "transparent = true\n{FLAT}[[model]]\nshape = 'box'\nscale = 0.25\nposition = {{ keys = [[1, [-0.25, 0, 0]], [3, [0.25, 0, 0]]], repeat = true }}"
    );
    let left_edge = |flags: &str| {
        let picture = draw(&scratch, &scene, flags);
        (0..64).find(|&x| picture[(x, 32)][3] > 0).unwrap()
    };
    assert_eq!(["--time 1", "--time 2.5", "--time 4", "--time 1 --camera-height 2"].map(left_edge), [8, 32, 24, 20]);
}

#[test]
fn each_skinning_method_is_drawn() {
    let scratch = Scratch::new();
    let waist = |method: &str| {
        let picture = draw(
            &scratch,
            &format!("transparent = true\n{FLAT}[[model]]\nshape = 'limb'\nmethod = '{method}'"),
            "--time 1",
        );
        (0..64).filter(|&y| picture[(32, y)][3] > 128).count()
    };
    assert!(waist("linear") < 6 && waist("dual-quaternion") == 16);
    assert!(!cfg!(feature = "centers") || waist("centers") == 16);
}

#[test]
fn an_emitter_ripples_the_backdrop_but_not_what_stands_in_front() {
    let scratch = Scratch::new();
    scratch.save("photo.png", photo(64, 64));
    let scene = format!(
        "backdrop = 'photo.png'\n{FLAT}[[model]]\nshape = 'box'\nscale = [0.1, 2, 0.1]\nposition = [0, 0, 2]\n[[effect]]\ntype = 'haze'\ndepth_test = true\nfrequency = 30\n"
    );
    let still = draw(&scratch, &format!("{scene}amplitude = 0"), "");
    assert!(still[(5, 5)] == photo(64, 64)[(5, 5)]);
    let hot =
        draw(&scratch, &format!("{scene}amplitude = 0.05\n[[emitter]]\nposition = [0, -0.5, 0]\nheight = 1.2"), "");
    let change = |left, width| {
        let [a, b] = [&still, &hot].map(|picture| image::imageops::crop_imm(picture, left, 0, width, 64).to_image());
        difference(&a, &b).1
    };
    assert!(change(0, 10) <= 1 && change(30, 4) <= 1 && change(20, 8) > 50);
}

#[test]
fn mistakes_get_their_line_and_a_suggestion() {
    let scratch = Scratch::new();
    let cases: [(&str, &[&str]); 13] = [
        ("\n[sun]\nelevatoin = 3", &["scene.toml: line 3", "`elevatoin`", "did you mean `elevation`"]),
        ("[[modle]]\nshape = 'box'", &["line 1", "did you mean `model`"]),
        ("shadows = 'evms'", &["did you mean `evsm`"]),
        ("[[effect]]\ntype = 'blom'", &["line 2", "did you mean `bloom`"]),
        ("[[effect]]\ntype = 'edges'\nblend = { keys = [[0, 1], [1, 7]] }", &["line 3", "0 to 1"]),
        ("[camera]\nfov = { keys = [[1, 30], [0, 40]] }", &["line 2", "must rise"]),
        ("[camera]\nposition = [1, 2]", &["line 2", "3 numbers"]),
        ("[[model]]\nshape = 'box'\npenumbra = 1", &["line 3", "top of the file"]),
        ("[[model]]\nfile = \"c:\\models\\a.glb\"", &["line 2", "single quotes"]),
        ("[[model]]\nfile = 'gone.glb'", &["gone.glb"]),
        ("format = 2\nnovelty = 1", &["upgrade"]),
        ("", &["shows nothing"]),
        ("[[model]]\nshape = ''", &["line 2", "`shape`"]),
    ];
    for (text, words) in cases {
        fs::write(scratch.path("scene.toml"), text).unwrap();
        scratch.refuses("render scene.toml -o out.png", 1, words);
    }
}

#[test]
fn a_damaged_scene_never_panics() {
    let whole = format!(
        "penumbra = 0.1\n{FLAT}[[model]]\nshape = 'limb'\ncolor = '#ffcc00'\nscale = {{ keys = [[0, 1], [2, [1, 2, 3]]], ease = 'smooth' }}\n[[effect]]\ntype = 'edges'\nblend = 0.5\n"
    );
    let (mut random, pieces) =
        (Random(5), ["[", "]", "=", "'", "\n", "-", "0", "1e39", "nan", "inf", "é", ".", ",", "{", "}", ""]);
    for _ in 0..3000 {
        let (mut text, at) = (whole.clone(), random.below(whole.len() - 3));
        text.replace_range(at..at + random.below(3), pieces[random.below(pieces.len())]);
        match Description::parse(&text, "scene.toml".as_ref()) {
            // What is accepted is a whole scene, which survives being written.
            Ok(scene) => {
                assert!(scene.models.iter().all(|model| model.at(0.7).scale.is_finite()), "{text}");
                assert!(
                    scene.models.iter().all(|model| model.base.shape.is_some() != model.base.file.is_some()),
                    "{text}"
                );
                let again = Description::parse(&scene.to_toml("scene.toml".as_ref()), "scene.toml".as_ref()).unwrap();
                assert!(
                    again.models.iter().map(|model| model.at(0.7)).eq(scene.models.iter().map(|model| model.at(0.7))),
                    "{text}"
                );
            }
            Err(error) => {
                let emberkit_files::Problem::BadLine { line, cause } = error.problem else { panic!("{error}") };
                assert!((1..=text.split('\n').count()).contains(&line) && !cause.is_empty() && text != whole, "{text}");
            }
        }
    }
}

#[test]
fn a_scene_that_is_written_reads_back_the_same() {
    let text = format!(
        "penumbra = 0.1\ntitle = 'a \"煙\".svg'\n{FLAT}[sun]\n[[model]]\nfile = 'models/a.glb'\nanimation = '7'\ncolor = '#ffcc00'
        scale = {{ keys = [[0, [1, 1, 1]], [2, [1, 2, 3]]], ease = 'smooth' }}\n[[effect]]\ntype = 'bloom'\nthreshold = 0.5\n[[effect]]\ntype = 'haze'\npreset = 'water'"
    );
    let (path, elsewhere) = (Path::new("/film/shot/scene.toml"), Path::new("/film/other/scene.toml"));
    let script = Description::parse(&text, path).unwrap();
    for path in [path, elsewhere] {
        assert_eq!(Description::parse(&script.to_toml(path), path).unwrap(), script, "{}", script.to_toml(path));
    }
}
