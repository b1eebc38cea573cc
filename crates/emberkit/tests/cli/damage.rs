//! Every kind of input, damaged: the answer is a result or a plain error, never a panic, a hang or runaway memory. Models
//! are damaged beside their other tests.

use crate::helpers::*;

#[test]
fn frames_in_every_format() {
    let scratch = Scratch::new();
    for extension in ["png", "tga", "tif", "jpg", "webp", "gif", "exr"] {
        for (number, frame) in discs(3).enumerate() {
            let name = format!("{extension}/{number}.{extension}");
            match extension {
                "exr" => save_exr(&scratch.path(&name), &[("", "RGBA", &frame.to_picture())], (0, 0)),
                _ => scratch.save(&name, DynamicImage::from(rgba(&frame)).into_rgb8()),
            }
        }
        scratch.harm_bytes(&format!("{extension}/1.{extension}"), &[&format!("flipbook {extension} -o out")], 24);
    }
    for companion in ["--velocity exr", "--pass normal=exr"] {
        scratch.harm_bytes("exr/1.exr", &[&format!("flipbook png -o out {companion}")], 12);
    }
}

#[test]
fn sheets_and_animations() {
    let scratch = Scratch::with_smoke();
    scratch.save("smoke_2x2.tga", sheet_of(&SMOKE.color[..4], 2, 2));
    scratch.harm_bytes("smoke_2x2.tga", &["flipbook smoke_2x2.tga -o out"], 24);
    scratch.run("flipbook in --frames 2 -o book");
    for animation in ["slow.gif", "slow.png"].into_iter().chain(cfg!(feature = "webp").then_some("slow.webp")) {
        scratch.run(&format!("play book --slow 0.3 -o {animation}"));
        scratch.harm_bytes(animation, &[&format!("flipbook {animation} --frames 2 -o out")], 24);
    }
}

#[test]
fn flipbooks() {
    let scratch = Scratch::with_smoke();
    for format in ["dds", "ktx2"] {
        scratch.run(&format!("flipbook in --frames 2 --crop --pass glow=in --format {format} -o {format}"));
        scratch.harm_bytes(
            &format!("{format}/smoke_color.{format}"),
            &[&format!("play {format} --at 0.5 -o a.png")],
            24,
        );
    }
    let commands = ["play dds -o slow.gif", "export unreal dds -o game", "export web dds -o site"];
    scratch.harm_bytes("dds/flipbook.json", &commands[..1], 24);
    scratch.harm_json("dds/flipbook.json", &commands, 80);
}

#[cfg(feature = "gpu")]
#[test]
fn pictures_and_their_guides() {
    let scratch = Scratch::new();
    scratch.save("photo.jpg", DynamicImage::from(photo(64, 64)).into_rgb8());
    scratch.save("maps.tga", photo(32, 32));
    save_exr(&scratch.path("passes.exr"), &[("", "RGBA", &SMOKE.color[6].to_picture())], (0, 0));
    let haze = "fx haze photo.jpg -o a.png --maps maps.tga --depth passes.exr --occlusion --pointer 1,1";
    let lines = "fx edges passes.exr -o a.png --depth passes.exr --normals passes.exr";
    scratch.harm_bytes("photo.jpg", &[haze, "export web photo.jpg -o site"], 12);
    scratch.harm_bytes("maps.tga", &[haze], 12);
    scratch.harm_bytes("passes.exr", &[haze, lines], 12);
}

#[cfg(feature = "gpu")]
#[test]
fn titles() {
    let scratch = Scratch::new();
    scratch.save("photo.png", photo(96, 64));
    let drawing = r##"<svg xmlns="http://www.w3.org/2000/svg" width="200" height="80" viewBox="0 0 200 80">
        <filter id="f" x="0" y="0" width="2" height="2"><feGaussianBlur stdDeviation="2"/><feOffset dx="3"/></filter>
        <linearGradient id="g"><stop offset="0" stop-color="red"/><stop offset="1"/></linearGradient>
        <pattern id="p" width="8" height="8" patternUnits="userSpaceOnUse"><circle cx="4" cy="4" r="3"/></pattern>
        <g transform="scale(1) rotate(5)" opacity="0.9"><rect width="90" height="70" fill="url(#g)" filter="url(#f)"/></g>
        <path d="M 100 10 C 150 0 190 40 120 70" fill="url(#p)" stroke="white" stroke-width="4" stroke-dasharray="5 3"/>
        <text x="10" y="50" font-size="30">Hot</text></svg>"##;
    fs::write(scratch.path("title.svg"), drawing).unwrap();
    let commands = ["fx haze photo.png -o a.png --title title.svg", "export web photo.png -o site --title title.svg"];
    scratch.harm_bytes("title.svg", &commands, 12);
    scratch.harm_numbers("title.svg", &commands, 40);
    fs::write(scratch.path("title.svg"), drawing.replace(r#"height="2""#, r#"height="1e38""#)).unwrap();
    scratch.refuses(commands[1], 1, &["title.svg", "`height` is far too large"]);
}

#[cfg(feature = "gpu")]
#[test]
fn scenes() {
    let scratch = Scratch::with_smoke();
    scratch.run("flipbook in --frames 2 --crop --pass normal=in -o book");
    let scene = "size = '48x32'\nshadow_size = 256\npenumbra = 0.1\nlight_angle = 2\ntime = 0.5\nfloor_height = 0
        camera = { position = [2, 2, 4], target = [0, 0, 0], fov = 40, zoom = 1 }\nsun = { elevation = 30, intensity = 1 }
        spot = [{ position = [1, 3, 1], angle = 50, range = 9 }]\nemitter = [{ position = [0, 0, 1], height = 2 }]
        sprite = [{ flipbook = 'book', height = 1, speed = 1, start = 0 }]
        [[model]]\nshape = 'limb'\nspeed = 1\nposition = [0, 1, 0]\nscale = { keys = [[0, 1], [2, [1, 2, 3]]], repeat = true }
        [[effect]]\ntype = 'bloom'\nradius = 0.2\n";
    fs::write(scratch.path("scene.toml"), scene).unwrap();
    scratch.harm_numbers("scene.toml", &["render scene.toml -o a.png"], 40);
    scratch.harm_json("book/flipbook.json", &["render scene.toml -o a.png"], 20);
}
