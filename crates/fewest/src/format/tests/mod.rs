mod bad_input;
mod judges;
mod movingai;
mod spellings;
