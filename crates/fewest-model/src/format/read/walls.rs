//! The `walls` key: pairs of cells, or a drawing in `+`, `-` and `|`.

use fewest_base::error::Error;
use fewest_base::words::{counted, quoted};

use super::context::Context;
use super::placement::read_cell;
use super::text::offset_in;
use super::tree::{Node, Value};
use crate::puzzle::Setup;

/// For a drawing, `size` has the board's columns and rows.
pub(super) fn read(
    node: &Node<'_>,
    size: Option<Result<(usize, usize), Error>>,
    setup: &mut Setup,
    context: &Context<'_>,
) -> Result<(), Error> {
    let Some((text, size)) = node.text().zip(size) else {
        let pairs = node.list("a list of pairs of cells, or a drawing in +, - and |")?;
        // One pair may stand without its list.
        let is_cell =
            |node: &Node<'_>| !matches!(&node.value, Value::List(items) if !items.iter().all(Node::is_integer));
        let is_bare = matches!(pairs, [one, other] if is_cell(one) && is_cell(other));
        for pair in if is_bare { std::slice::from_ref(node) } else { pairs } {
            let [one, other] = pair.items() else { return Err(pair.unexpected("a wall: the two cells beside it")) };
            setup.at(pair.at).wall(read_cell(one)?, read_cell(other)?);
        }
        return Ok(());
    };
    let size = size.map_err(|_| node.error("`walls` needs a bounded grid"))?;
    let offsets = node.offsets(context.source);
    let _memory = context.budget.reserve(48 * text.len())?;
    let walls = drawn(text, size).map_err(|error| error.map_origin(|at| Some(offsets(at))))?;
    for [one, other] in walls {
        setup.at(node.at).wall(one, other);
    }
    Ok(())
}

/// The cells beside each wall that is not on the border. Errors carry offsets into `text`.
fn drawn(text: &str, (width, height): (usize, usize)) -> Result<Vec<[(usize, usize); 2]>, Error> {
    let lines: Vec<&str> = text.split(['\n', '/']).map(str::trim_end).skip_while(|line| line.is_empty()).collect();
    let lines = &lines[..lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1)];
    let columns = 2 * width + 1;
    let rows = 2 * height + 1;
    let size = format!("on a {width}x{height} board the drawing of walls is {columns} characters by {rows}");
    if lines.len() != rows {
        return Err(Error::at(0, format!("{size}, and this has {}", counted(lines.len(), "row"))));
    }
    let indent = lines.iter().filter_map(|line| line.chars().position(|c| !c.is_whitespace())).min().unwrap_or(0);
    let len = |line: &str| line.chars().count().saturating_sub(indent);
    // Editors cut the spaces off the end of a row, which shows only where the right border is not drawn.
    let has_border = lines.iter().skip(1).step_by(2).any(|line| len(line) == columns);
    let mut walls = Vec::new();
    for (row, line) in lines.iter().enumerate() {
        if len(line) > columns
            || (len(line) < columns && (has_border || row % 2 == 0) && !is_padded(text, line, columns - len(line)))
        {
            return Err(Error::at(offset_in(text, line), format!("{size}, and row {} has {}", row + 1, len(line))));
        }
        for (column, (at, mark)) in line.char_indices().skip(indent).enumerate() {
            let (x, y) = (column / 2, row / 2);
            match (mark, column % 2, row % 2) {
                ('|', 0, 1) => walls.extend((1..width).contains(&x).then(|| [(x - 1, y), (x, y)])),
                ('-', 1, 0) => walls.extend((1..height).contains(&y).then(|| [(x, y - 1), (x, y)])),
                ('+' | '-' | '|', 0, 0) | ('.', ..) | ('#', 1, 1) => {}
                _ if mark.is_whitespace() && mark != '\t' => {}
                (_, across, down) => {
                    let wanted = [["`+`", "`-`"], ["`|`", "`.`"]][down][across];
                    let message = format!(
                        "in a drawing of walls {wanted} or a space stands here, not {}",
                        quoted(&mark.to_string())
                    );
                    return Err(Error::at(offset_in(text, line) + at, message));
                }
            }
        }
    }
    Ok(walls)
}

/// Whether so many spaces follow the line in the text.
fn is_padded(text: &str, line: &str, spaces: usize) -> bool {
    text[offset_in(text, line) + line.len()..].chars().take_while(|&c| c == ' ').count() >= spaces
}
