//! Models of the engines' own motion blending, fed with the exported files and the values in their READMEs.

use emberkit_core::{Transfer, color};
use emberkit_files::image::{Layer, read};

use crate::helpers::*;

struct Stock {
    readme: String,
    sheets: [Image; 2],
}

impl Stock {
    fn new(folder: &Folder, place: &str) -> Self {
        let disk = on_disk(folder);
        let [colors, motion] = ["color", "motion"]
            .map(|role| read(&disk.path().join(format!("{place}/puff_{role}.png")), &Layer::Beauty).unwrap());
        Self {
            readme: text(folder, &format!("{place}/README.md")).into(),
            sheets: [colors, Image { transfer: Transfer::Linear, ..motion }],
        }
    }

    fn value(&self, name: &str) -> f32 {
        let row = self.readme.lines().find_map(|line| line.strip_prefix(&format!("| {name} |")));
        row.unwrap().trim_matches([' ', '|']).parse().unwrap()
    }

    /// Bilinear and repeating, with v down.
    fn sample(&self, sheet: usize, uv: Vec2) -> Vec4 {
        let (image, size) = (&self.sheets[sheet], self.sheets[sheet].size().as_vec2());
        let place = uv * size - 0.5;
        let texel = |x: f32, y: f32| (place.floor() + Vec2::new(x, y)).rem_euclid(size);
        let row = |y| [0.0, 1.0].map(|x| texel(x, y)).map(|at| image.texel(at.x as usize, at.y as usize));
        let [top, bottom] = [0.0, 1.0].map(row).map(|[left, right]| left.lerp(right, place.fract_gl().x));
        top.lerp(bottom, place.fract_gl().y)
    }

    /// VFX Graph, whose v runs up.
    fn unity(&self, age: f32, uv: Vec2) -> Vec4 {
        let (grid, flip) = (Vec2::new(self.value("Flip Book Size X"), self.value("Flip Book Size Y")), |uv: Vec2| {
            Vec2::new(uv.x, 1.0 - uv.y)
        });
        let index = age * self.value("Tex Index at death");
        let tap = |cell: f32, travel: f32| {
            let place = (Vec2::new(cell % grid.x, grid.y - 1.0 - (cell / grid.x).floor()) + flip(uv)) / grid;
            let vector = self.sample(1, flip(place)).truncate().truncate() * 2.0 - 1.0;
            self.sample(0, flip(place + vector * travel * self.value("Motion Vector Scale") / grid))
        };
        tap(index.floor(), -index.fract()).lerp(tap(index.floor() + 1.0, 1.0 - index.fract()), index.fract())
    }

    /// FlipBook_MotionVectors, which finds the row by dividing by the number of rows.
    fn unreal(&self, age: f32, uv: Vec2) -> Vec4 {
        let grid = Vec2::new(self.value("Number of Columns"), self.value("Number of Rows"));
        let index = (age * self.value("Animation Phase at death")).fract() * grid.x * grid.y;
        let tap = |cell: f32, travel: f32| {
            let place = (Vec2::new(cell, (cell / grid.y).floor()) + uv) / grid;
            let vector = (self.sample(1, place).truncate().truncate() * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
            self.sample(0, place + vector * travel * self.value("Motion Vector Intensity") / grid)
        };
        tap(index.floor(), -index.fract()).lerp(tap(index.floor() + 1.0, 1.0 - index.fract()), index.fract())
    }
}

fn check(contents: &Contents, stock: impl Fn(f32, Vec2) -> Vec4) {
    let book = &contents.flipbook.as_ref().unwrap().book;
    for age in [0.0, 0.23, 0.51, 0.97, 1.0] {
        let wanted = book.shader(f64::from(age) * book.timeline.intervals() as f64, Blend::Motion);
        for uv in (0..64).map(|at| book.cell_size().uv(at % 8, at / 8)) {
            assert!(color::premultiply(stock(age, uv)).abs_diff_eq(wanted(uv), 1e-3), "{} at {age}", book.grid);
        }
    }
}

#[test]
fn vfx_graph_would_play_the_sheets_as_play_does() {
    for (grid, frames, looping) in [(Grid::new(3, 3), 7, false), (Grid::new(4, 2), 8, true)] {
        let contents = contents("puff", grid, frames, looping);
        let folder = Unity.files(&contents).unwrap();
        let stock = Stock::new(&folder, "Assets/puff");
        check(&contents, |age, uv| stock.unity(age, uv));
        for (role, srgb) in [("color", 1), ("motion", 0)] {
            let meta = text(&folder, &format!("Assets/puff/puff_{role}.png.meta"));
            assert!(
                meta.contains(&format!("sRGBTexture: {srgb}"))
                    && text(&folder, "Assets/puff/puff.mat").contains(meta.lines().nth(1).unwrap())
            );
        }
    }
}

#[test]
fn unreals_function_would_too_but_is_not_offered_where_it_fails() {
    for (frames, looping) in [(7, false), (9, false), (9, true)] {
        let contents = contents("puff", Grid::new(3, 3), frames, looping);
        let stock = Stock::new(&Unreal.files(&contents).unwrap(), "Assets/puff");
        check(&contents, |age, uv| stock.unreal(age, uv));
    }
    let readme = |grid, frames| {
        text(&Unreal.files(&contents("puff", grid, frames, true)).unwrap(), "Assets/puff/README.md").to_owned()
    };
    assert!(!readme(Grid::new(4, 2), 8).contains("Intensity") && readme(Grid::new(3, 3), 7).contains("Intensity"));
}

#[test]
fn stock_shaders_are_never_offered_format_2() {
    for target in [&Unity as &dyn Target, &Unreal] {
        let folder = target.files(&in_format_2()).unwrap();
        let readme = text(&folder, "Assets/puff/README.md");
        assert!(readme.contains("`--stock`") && !readme.contains("| Gain |"), "{readme}");
    }
}
