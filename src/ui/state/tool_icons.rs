//! The silhouettes of the toolbar.

use crate::overlay::icon::Form::{Disc, Fill, Line, Ring, Slab};
use crate::overlay::icon::Icon;
use crate::overlay::icon::Ink::{Accent, Hole, Main};

pub(super) const SELECT: Icon = &[
    (Main, Fill(&[[6.0, 2.5], [19.0, 14.0], [6.0, 19.5]])),
    (Main, Line(&[[11.5, 14.0], [15.5, 22.0]], 3.0)),
];
pub(super) const PROBE: Icon = &[
    (Main, Ring([12.0, 12.0], 10.0, 2.2)),
    (Accent, Line(&[[12.0, 13.0], [17.0, 7.0]], 2.2)),
    (Main, Disc([12.0, 13.0], 2.4)),
    (Main, Disc([6.8, 11.5], 1.0)),
    (Main, Disc([10.0, 7.0], 1.0)),
];
pub(super) const NOTE: Icon = &[
    (Main, Slab([2.5, 4.0, 21.5, 17.0], 3.0)),
    (Main, Fill(&[[6.0, 16.0], [12.0, 16.0], [6.0, 22.0]])),
    (Hole, Slab([6.0, 7.6, 18.0, 9.4], 0.5)),
    (Hole, Slab([6.0, 11.6, 14.0, 13.4], 0.5)),
];
pub(super) const PIPE: Icon = &[
    (Main, Slab([2.0, 7.5, 22.0, 16.5], 0.0)),
    (Main, Slab([1.0, 5.0, 4.5, 19.0], 1.0)),
    (Main, Slab([19.5, 5.0, 23.0, 19.0], 1.0)),
    (Accent, Slab([1.0, 10.2, 23.0, 13.8], 0.0)),
];
pub(super) const UNDERGROUND: Icon = &[
    (Main, Slab([1.0, 6.0, 8.0, 18.0], 2.5)),
    (Main, Slab([16.0, 6.0, 23.0, 18.0], 2.5)),
    (Accent, Slab([1.0, 10.2, 5.0, 13.8], 0.0)),
    (Accent, Slab([19.0, 10.2, 23.0, 13.8], 0.0)),
    (Accent, Disc([10.2, 12.0], 1.3)),
    (Accent, Disc([13.8, 12.0], 1.3)),
];
pub(super) const PUMP: Icon = &[
    (Main, Slab([1.0, 9.5, 23.0, 14.5], 0.0)),
    (Main, Disc([12.0, 12.0], 8.5)),
    (Hole, Disc([12.0, 12.0], 6.4)),
    (Accent, Fill(&[[9.0, 7.3], [17.5, 12.0], [9.0, 16.7]])),
];
pub(super) const TANK: Icon = &[
    (Main, Slab([3.0, 2.5, 21.0, 21.5], 4.5)),
    (Hole, Slab([5.3, 4.8, 18.7, 19.2], 2.6)),
    (Accent, Slab([5.3, 11.0, 18.7, 19.2], 2.0)),
];
pub(super) const SOURCE: Icon = &[
    (Main, Disc([12.0, 12.0], 10.0)),
    (Accent, Disc([12.0, 12.0], 7.8)),
    (Hole, Slab([7.0, 10.7, 17.0, 13.3], 0.5)),
    (Hole, Slab([10.7, 7.0, 13.3, 17.0], 0.5)),
];
pub(super) const DRAIN: Icon = &[
    (Main, Slab([3.0, 3.0, 21.0, 21.0], 3.5)),
    (Hole, Slab([6.0, 6.0, 8.8, 18.0], 1.0)),
    (Hole, Slab([10.6, 6.0, 13.4, 18.0], 1.0)),
    (Hole, Slab([15.2, 6.0, 18.0, 18.0], 1.0)),
];
pub(super) const REFINERY: Icon = &[
    (Main, Slab([2.0, 18.0, 22.0, 22.0], 0.8)),
    (Main, Slab([3.5, 5.0, 9.5, 20.0], 3.0)),
    (Main, Slab([11.0, 11.0, 16.0, 20.0], 2.5)),
    (Main, Slab([18.0, 9.0, 20.5, 20.0], 0.0)),
    (Hole, Slab([3.5, 10.0, 9.5, 11.2], 0.0)),
    (Accent, Disc([19.2, 6.0], 2.2)),
    (Accent, Fill(&[[19.8, 0.8], [21.2, 5.2], [17.3, 5.0]])),
];
pub(super) const CHEMICAL_PLANT: Icon = &[
    (Main, Slab([8.5, 2.0, 15.5, 4.0], 0.8)),
    (Main, Slab([9.8, 3.0, 14.2, 10.0], 0.0)),
    (
        Main,
        Fill(&[[9.8, 9.0], [14.2, 9.0], [21.5, 21.5], [2.5, 21.5]]),
    ),
    (
        Accent,
        Fill(&[[8.8, 14.5], [15.2, 14.5], [18.2, 19.6], [5.8, 19.6]]),
    ),
];
pub(super) const BEACON: Icon = &[
    (Accent, Ring([12.0, 9.0], 7.5, 1.6)),
    (Hole, Slab([7.0, 13.0, 17.0, 18.0], 0.0)),
    (Main, Fill(&[[12.0, 9.0], [16.5, 22.0], [7.5, 22.0]])),
    (Accent, Disc([12.0, 9.0], 3.2)),
];
pub(super) const WAGON: Icon = &[
    (Main, Slab([1.5, 6.0, 22.5, 16.0], 4.5)),
    (Main, Slab([9.5, 3.5, 14.5, 7.0], 0.8)),
    (Accent, Slab([5.0, 10.0, 19.0, 13.0], 1.2)),
    (Main, Disc([6.5, 19.0], 2.5)),
    (Main, Disc([17.5, 19.0], 2.5)),
];
pub(super) const BASIN: Icon = &[
    (Accent, Slab([3.0, 13.0, 21.0, 20.0], 0.0)),
    (Accent, Disc([8.0, 13.0], 4.0)),
    (Hole, Disc([16.0, 10.5], 4.4)),
    (
        Main,
        Line(&[[2.5, 4.0], [2.5, 20.5], [21.5, 20.5], [21.5, 4.0]], 2.2),
    ),
];
pub(crate) const BUILD_MENU: Icon = &[
    (Main, Slab([2.5, 2.5, 10.5, 10.5], 1.5)),
    (Main, Slab([13.0, 2.5, 21.0, 10.5], 1.5)),
    (Main, Slab([2.5, 13.0, 10.5, 21.0], 1.5)),
    (Accent, Ring([16.5, 16.5], 4.5, 1.8)),
    (Accent, Line(&[[19.0, 19.0], [22.5, 22.5]], 2.2)),
];
pub(super) const WIRE: Icon = &[
    (
        Accent,
        Line(
            &[
                [4.0, 6.0],
                [6.0, 12.0],
                [9.5, 16.0],
                [14.0, 17.0],
                [17.5, 15.0],
                [20.0, 11.0],
            ],
            2.4,
        ),
    ),
    (Main, Disc([4.0, 6.0], 2.8)),
    (Main, Disc([20.0, 11.0], 2.8)),
];
pub(super) const BITER: Icon = &[
    (Main, Line(&[[3.0, 6.5], [12.0, 11.0], [21.0, 6.5]], 1.5)),
    (Main, Line(&[[2.0, 13.0], [22.0, 13.0]], 1.5)),
    (Main, Line(&[[3.5, 20.5], [12.0, 14.0], [20.5, 20.5]], 1.5)),
    (Accent, Slab([7.5, 9.0, 16.5, 22.0], 4.5)),
    (Accent, Disc([12.0, 6.8], 3.2)),
    (Main, Line(&[[10.0, 4.5], [9.5, 1.5]], 1.4)),
    (Main, Line(&[[14.0, 4.5], [14.5, 1.5]], 1.4)),
];
pub(super) const SPAWNER: Icon = &[
    (Accent, Disc([7.0, 15.0], 6.0)),
    (Accent, Disc([17.0, 15.0], 6.0)),
    (Accent, Disc([12.0, 9.0], 6.5)),
    (Hole, Disc([12.0, 13.5], 4.4)),
    (Main, Fill(&[[9.3, 9.8], [11.7, 9.2], [10.9, 13.5]])),
    (Main, Fill(&[[12.3, 9.2], [14.7, 9.8], [13.1, 13.5]])),
];
pub(super) const TURRET: Icon = &[
    (Main, Slab([2.0, 18.5, 16.0, 22.0], 1.0)),
    (Main, Disc([9.0, 16.0], 5.0)),
    (Main, Line(&[[9.0, 15.0], [15.5, 8.5]], 3.0)),
    (Accent, Disc([19.5, 4.5], 3.4)),
    (Accent, Fill(&[[16.0, 8.0], [16.4, 3.4], [20.6, 7.6]])),
];
pub(super) const GOAL: Icon = &[
    (Main, Slab([4.5, 2.0, 7.0, 22.0], 1.0)),
    (Accent, Fill(&[[7.0, 3.0], [21.0, 8.0], [7.0, 13.5]])),
];
pub(super) const BURST: Icon = &[
    (Accent, Disc([11.5, 12.5], 5.0)),
    (Accent, Line(&[[11.5, 12.5], [18.0, 6.0]], 2.0)),
    (Accent, Line(&[[11.5, 12.5], [5.0, 18.5]], 1.8)),
    (Accent, Disc([19.0, 5.0], 2.2)),
    (Accent, Disc([5.0, 6.0], 1.8)),
    (Accent, Disc([19.5, 17.0], 2.0)),
    (Accent, Disc([4.5, 19.0], 1.6)),
    (Accent, Disc([12.5, 21.0], 1.2)),
];
pub(super) const GRENADE: Icon = &[
    (Main, Slab([5.0, 7.5, 17.0, 22.0], 5.5)),
    (Main, Slab([8.5, 3.5, 13.5, 8.0], 0.8)),
    (Accent, Ring([17.0, 5.5], 3.6, 1.5)),
    (Hole, Slab([5.0, 12.0, 17.0, 13.0], 0.0)),
    (Hole, Slab([5.0, 16.5, 17.0, 17.5], 0.0)),
    (Hole, Slab([10.5, 9.0, 11.5, 22.0], 0.0)),
];
pub(super) const NUKE: Icon = &[
    (
        Main,
        Fill(&[[10.5, 10.0], [13.5, 10.0], [15.0, 21.0], [9.0, 21.0]]),
    ),
    (Main, Slab([4.0, 19.5, 20.0, 22.0], 1.2)),
    (Accent, Disc([6.5, 8.5], 4.0)),
    (Accent, Disc([17.5, 8.5], 4.0)),
    (Accent, Disc([12.0, 6.8], 5.2)),
];
