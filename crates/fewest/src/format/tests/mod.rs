mod bad_input;
mod graphs;
mod judges;
mod movingai;
mod spellings;
