pub(super) fn applies(_: &crate::puzzle::Finite) -> bool {
    false
}
