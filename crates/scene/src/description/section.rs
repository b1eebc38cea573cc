//! Parameters that are read and set by name.

use emberkit_core::params::{Adjustable, Animated, Declaration, Field, ParamError, Parameters, Track};
use emberkit_files::guides::GuideParams;

use crate::TimeParams;

/// One table of a scene, or one group of sliders.
pub trait Section {
    /// See [`Parameters::declarations`].
    fn keys(&self) -> Vec<Declaration>;

    /// See [`Parameters::fields`].
    fn present(&self) -> Vec<Field>;

    /// Sets the parameter that a flag calls `name`, and drops any keyframes that it had.
    fn give(&mut self, name: &str, text: &str) -> Result<(), ParamError>;

    /// Has it follow `track`.
    fn follow(&mut self, name: &str, _track: Track) -> Result<(), ParamError> {
        Err(ParamError { name: name.into(), value: "keyed".into(), expected: "it cannot change over time".into() })
    }

    /// Its keyframes.
    fn followed(&self, _name: &str) -> Option<&Track> {
        None
    }

    /// Each parameter that has keyframes, or is not at its default.
    fn changed(&self) -> Vec<(Declaration, Field)> {
        let all = self.keys().into_iter().zip(self.present());
        all.filter(|(declared, field)| declared.default != field.text || self.followed(&declared.name).is_some())
            .collect()
    }
}

macro_rules! steady {
    ($($params:ty),*) => {
        $(impl Section for $params {
            fn keys(&self) -> Vec<Declaration> {
                Self::declarations()
            }
            fn present(&self) -> Vec<Field> {
                self.fields()
            }
            fn give(&mut self, name: &str, text: &str) -> Result<(), ParamError> {
                self.set(name, text)
            }
        })*
    };
}
steady!(TimeParams, GuideParams);

impl<P: Adjustable> Section for Animated<P> {
    fn keys(&self) -> Vec<Declaration> {
        self.base.declared()
    }

    fn present(&self) -> Vec<Field> {
        self.base.values()
    }

    fn give(&mut self, name: &str, text: &str) -> Result<(), ParamError> {
        self.hold(name, text)
    }

    fn follow(&mut self, name: &str, track: Track) -> Result<(), ParamError> {
        self.animate(name, track)
    }

    fn followed(&self, name: &str) -> Option<&Track> {
        self.track(name)
    }
}
