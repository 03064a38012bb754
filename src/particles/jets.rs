//! The look of each kind of burst.
//!
//! A burst is made of a few *jets*, each of which throws one material in every direction within its
//! own range of speeds. A low, fast jet makes a splash, and a high, slow one makes a fountain.

use super::batch::Material;

#[derive(Clone, Copy)]
pub(super) struct Jet {
    /// The jets share out a burst's particles in proportion to their weights.
    pub weight: usize,
    pub material: Material,
    pub outwards: SpeedRange,
    pub upwards: SpeedRange,
}

/// The speeds within `deviation` of `mean`, in tiles a tick.
#[derive(Clone, Copy)]
pub(super) struct SpeedRange {
    mean: f32,
    deviation: f32,
}

impl SpeedRange {
    /// The speed that a random number from −1 to 1 picks.
    #[inline]
    pub fn sample(self, random: f32) -> f32 {
        self.mean + self.deviation * random
    }

    pub fn max(self) -> f32 {
        self.mean + self.deviation
    }
}

const fn plus_or_minus(mean: f32, deviation: f32) -> SpeedRange {
    SpeedRange { mean, deviation }
}

const BITER_BLOOD: Material = Material::Liquid([205, 36, 72]);
const SPAWNER_BLOOD: Material = Material::Liquid([138, 34, 92]);
const EARTH: Material = Material::Rubble([124, 104, 84]);
const STEEL: Material = Material::Rubble([150, 158, 170]);

pub(super) fn is_blood(colour: [u8; 3]) -> bool {
    [BITER_BLOOD, SPAWNER_BLOOD].contains(&Material::Liquid(colour))
}

const SPLASH: Jet = Jet {
    weight: 1,
    material: BITER_BLOOD,
    outwards: plus_or_minus(0.08, 0.05),
    upwards: plus_or_minus(0.03, 0.03),
};
const FOUNTAIN: Jet = Jet {
    weight: 2,
    material: BITER_BLOOD,
    outwards: plus_or_minus(0.025, 0.025),
    upwards: plus_or_minus(0.05, 0.03),
};

pub(super) const BITER: &[Jet] = &[SPLASH, FOUNTAIN];

pub(super) const SPAWNER: &[Jet] = &[
    Jet {
        material: SPAWNER_BLOOD,
        ..SPLASH
    },
    Jet {
        material: SPAWNER_BLOOD,
        upwards: plus_or_minus(0.15, 0.05),
        ..FOUNTAIN
    },
];

pub(super) const GRENADE: &[Jet] = &[
    Jet {
        weight: 1,
        material: EARTH,
        outwards: plus_or_minus(0.07, 0.06),
        upwards: plus_or_minus(0.07, 0.05),
    },
    Jet {
        weight: 1,
        material: Material::Ember,
        outwards: plus_or_minus(0.12, 0.1),
        upwards: plus_or_minus(0.04, 0.04),
    },
];

pub(super) const NUKE: &[Jet] = &[
    Jet {
        weight: 3,
        material: EARTH,
        outwards: plus_or_minus(0.22, 0.2),
        upwards: plus_or_minus(0.12, 0.08),
    },
    Jet {
        weight: 3,
        material: Material::Ember,
        outwards: plus_or_minus(0.36, 0.2),
        upwards: plus_or_minus(0.07, 0.05),
    },
    Jet {
        weight: 2,
        material: Material::Ember,
        outwards: plus_or_minus(0.04, 0.04),
        upwards: plus_or_minus(0.22, 0.12),
    },
];

pub(super) const DEBRIS: &[Jet] = &[Jet {
    weight: 1,
    material: STEEL,
    outwards: plus_or_minus(0.04, 0.035),
    upwards: plus_or_minus(0.06, 0.04),
}];

pub(super) const SPRAY: &[Jet] = &[
    SPLASH,
    Jet {
        upwards: plus_or_minus(0.09, 0.05),
        ..FOUNTAIN
    },
];
