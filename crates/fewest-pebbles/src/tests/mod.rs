mod boards;
mod decision;
mod planning;
mod shortening;
