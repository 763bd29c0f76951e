mod bad_input;
mod blocks;
mod graphs;
mod judges;
mod lanes;
mod movingai;
mod spellings;
mod vehicles;
