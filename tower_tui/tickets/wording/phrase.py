from tower_tui.tickets.wording.bilingual import Bilingual as Phrase

__all__ = ["Phrase"]
