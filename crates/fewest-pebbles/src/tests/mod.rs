mod boards;
mod decision;
mod limits;
mod planning;
mod reasons;
mod shortening;
