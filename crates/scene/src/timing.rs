//! Which instants of a scene are drawn.

emberkit_core::choice! {
    /// The format of numbered frames.
    pub enum FrameFormat {
        /// 8 bits, with alpha.
        Png = "png",
        /// 8 bits, lossy, over black.
        Jpg = "jpg",
        /// 8 bits, with alpha.
        Tga = "tga",
        /// Half floats in linear light, with no tone mapping unless it is asked for.
        Exr = "exr",
    }
}

emberkit_core::params! {
    /// When a picture is taken, or how an animation runs.
    pub struct TimeParams {
        /// The instant of the first or only frame, in seconds.
        pub time: f64 = 0.0, -1e9..=1e9;
        /// Make an animation of this many seconds. Ripples change speed just enough to loop, and a still model turns.
        pub duration: Option<f64> = None, 0.001..=86400.0;
        /// Frames per second. By default the input's, or else 30.
        pub fps: Option<f64> = None, 0.1..=1000.0;
        /// Keep the ripples' exact speed, though the animation then jumps when it repeats.
        pub no_loop: bool = false;
        /// The format of the frames, when the output is a folder.
        pub frame_format: FrameFormat = FrameFormat::Png;
    }
}
