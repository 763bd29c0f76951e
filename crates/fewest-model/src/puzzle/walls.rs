//! Validates `walls`, the thin ones between cells, and puts them on the grid.

use fewest_base::error::Error;
use fewest_base::words::brief;

use super::{Cell, Grid, Setup, Space};

pub(super) fn add(setup: &Setup, grid: &mut Grid) -> Result<(), Error> {
    let space = Space::Rectangle { width: grid.width().into(), height: grid.height().into() };
    for (cells, origin) in &setup.walls {
        let place = |cell: &Cell| {
            let point =
                space.find(cell).map_err(|why| Error::at(*origin, format!("no wall can stand there: {why}")))?;
            Ok::<_, Error>([point.x, point.y].map(|part| part.to_u64().expect("it is on the board") as u32))
        };
        let ([x, y], [other_x, other_y]) = (place(&cells[0])?, place(&cells[1])?);
        if x.abs_diff(other_x) + y.abs_diff(other_y) != 1 {
            let [one, other] = cells.each_ref().map(|cell| brief(&cell.to_string()));
            let message =
                format!("a wall stands between neighbours in a row or a column, and {one} and {other} are not");
            return Err(Error::at(*origin, message));
        }
        grid.part(grid.index(x, y), grid.index(other_x, other_y));
    }
    Ok(())
}
