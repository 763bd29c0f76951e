//! Three interchangeable `mirror` pieces on the line: `a b c`, then `x y z`.

use fewest_base::error::Error;

use super::numbers::Numbers;
use crate::puzzle::{Board, Goal, Named, Puzzle, Setup};

pub fn read(text: &str) -> Result<Puzzle, Error> {
    let mut numbers = Numbers::new(text);
    let mut setup = Setup::new(Board::line());
    setup.rule(Named::Mirror.into());
    for read in 0..6 {
        let cell = numbers.next(|| format!("it has {read} of the 6 integers"))?;
        setup.at(numbers.at);
        if read < 3 {
            setup.start("checker", cell)
        } else {
            setup.goal("checker", Goal::At(cell.into()))
        };
    }
    numbers.finish("its 6 integers")?;
    setup.build()
}
