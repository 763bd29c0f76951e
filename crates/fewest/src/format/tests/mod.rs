mod bad_input;
mod graphs;
mod judges;
mod lanes;
mod movingai;
mod spellings;
