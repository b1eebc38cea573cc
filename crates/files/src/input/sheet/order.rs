//! Finds the order of a sheet's cells from how they follow each other.

use std::collections::HashSet;

use emberkit_core::flipbook::Grid;

use super::Overview;
use crate::input::CellOrder;

/// Another order wins only if the steps that it alone takes are this much smaller than those that only rows take.
const CLEARLY_SMOOTHER: f32 = 0.65;
/// A step from one line to the next that is this many times those beside it is a cut, as between variations.
const CUT: f32 = 1.8;
/// In real motion, a cell differs at least this much more from the next but one than from the next. Variations do not.
const DRIFT: f32 = 1.1;

/// The cells of `grid`, numbered in rows, as `order` visits them.
pub fn path(order: CellOrder, Grid { columns, rows }: Grid) -> Vec<usize> {
    let cell = |step: usize| {
        let (column, row) = match order {
            CellOrder::Snake if step / columns % 2 == 1 => (columns - 1 - step % columns, step / columns),
            CellOrder::Rows | CellOrder::Snake => (step % columns, step / columns),
            CellOrder::RowsUp => (step % columns, rows - 1 - step / columns),
            CellOrder::Columns => (step / rows, step % rows),
            CellOrder::ColumnsUp => (step / rows, rows - 1 - step % rows),
        };
        row * columns + column
    };
    (0..columns * rows).map(cell).collect()
}

/// Rows, unless the cells plainly join up in another order.
pub fn likeliest(overview: &Overview, grid: Grid) -> CellOrder {
    let change = |from: usize, to: usize| overview.compare(grid, from, to).x;
    let steps = |order| -> Vec<[usize; 2]> {
        path(order, grid).windows(2).map(|pair| [pair[0].min(pair[1]), pair[0].max(pair[1])]).collect()
    };
    let beyond = |own: &[[usize; 2]], other: &[[usize; 2]]| {
        let other: HashSet<_> = other.iter().collect();
        own.iter().filter(|step| !other.contains(step)).map(|&[from, to]| change(from, to)).sum::<f32>()
    };
    let usual = steps(CellOrder::Rows);
    let total_if_better = |&order: &CellOrder| {
        let (cells, own) = (path(order, grid), steps(order));
        let changes: Vec<f32> = own.iter().map(|&[from, to]| change(from, to)).collect();
        let (total, line) = (
            changes.iter().sum::<f32>(),
            if matches!(order, CellOrder::Columns | CellOrder::ColumnsUp) { grid.rows } else { grid.columns },
        );
        let turns = (line - 1..changes.len()).step_by(line);
        let beside = |turn: usize| changes[turn.saturating_sub(1)].max(changes[(turn + 1).min(changes.len() - 1)]);
        let is_continuous =
            turns.clone().map(|turn| changes[turn]).sum::<f32>() <= CUT * turns.clone().map(beside).sum::<f32>();
        let across = |steps: usize, from: usize| change(cells[from], cells[from + steps]);
        let along_lines = (0..cells.len() - 2).filter(|from| line < 3 || from % line + 2 < line);
        let over_turns = turns.clone().filter(|&turn| turn > 0 && turn + 2 < cells.len());
        let drifts = along_lines.clone().map(|from| across(2, from)).sum::<f32>()
            > DRIFT * along_lines.map(|from| changes[from].midpoint(changes[from + 1])).sum::<f32>()
            && over_turns.clone().map(|turn| across(3, turn - 1)).sum::<f32>()
                > DRIFT * DRIFT * over_turns.map(|turn| changes[turn]).sum::<f32>();
        (beyond(&own, &usual) < CLEARLY_SMOOTHER * beyond(&usual, &own) && is_continuous && drifts)
            .then_some((total, order))
    };
    let others = CellOrder::ALL[1..].iter().filter(|_| grid.columns > 1 && grid.rows > 1);
    others.filter_map(total_if_better).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(CellOrder::Rows, |best| best.1)
}
