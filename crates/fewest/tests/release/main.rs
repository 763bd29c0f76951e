//! What version 0.1.0 offered, and what it wrote. Later releases add to these files, and change nothing in them.

mod api;
mod stored;
