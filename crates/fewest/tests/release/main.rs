//! What earlier versions wrote. Later releases add to these files, and change nothing in them.

mod version_0_1;
mod version_0_2;
