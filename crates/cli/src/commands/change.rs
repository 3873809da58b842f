//! Which slots a file has after `mrae rewrap`.

use std::fmt;

use mrae::keyring::Status::Enabled;
use mrae::stream::{self, FileKey, Party, SlotInfo, Slots};

use crate::args::{Others, Rewrap, SlotName};
use crate::failure::{About, Failure, Result, Status};
use crate::secrets::{Holders, Masters, Use};

impl SlotName {
    fn names(self, slot: SlotInfo) -> bool {
        match slot {
            SlotInfo::Keyring(Some(id)) | SlotInfo::PublicKey(Some(id)) => self == Self::Key(id),
            SlotInfo::Passphrase => self == Self::Passphrase,
            SlotInfo::Service => self == Self::Service,
            _ => false,
        }
    }

    pub fn is_among(self, slots: &Slots) -> bool {
        slots.list().any(|slot| self.names(slot))
    }
}

impl fmt::Display for SlotName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(id) => write!(f, "key {id}"),
            Self::Passphrase => f.write_str("a passphrase"),
            Self::Service => f.write_str("a key service"),
        }
    }
}

pub struct Change<'a> {
    old: Holders,
    new: Holders,
    others: Others,
    dropped: &'a [SlotName],
    context: &'a [u8],
}

impl<'a> Change<'a> {
    pub fn load(args: &'a Rewrap) -> Result<Self> {
        Masters::with(&args.access.master, |masters| {
            Ok(Self {
                old: Holders::load(&args.access.parties, masters, Use::Opening)?,
                new: Holders::load(&args.new_parties(), masters, Use::Writing)?,
                others: args.others(),
                dropped: &args.drop,
                context: args.access.context.as_bytes(),
            })
        })
    }

    pub fn ask_for_new_passphrase(&self) -> Result<()> {
        self.new.for_writing().map(drop)
    }

    fn is_dropped(&self, slot: SlotInfo) -> bool {
        self.dropped.iter().any(|name| name.names(slot))
    }

    /// The key of the file `name`, and the slots that it is to have.
    pub fn new_slots(&self, slots: &Slots, header: &[u8], name: &str) -> Result<(FileKey, Slots)> {
        if slots.as_bytes().is_empty() {
            return Err(stream::Error::NoSlots).about(name);
        }
        // Only opening a passphrase's slot shows that it is the one which the user means to replace.
        let needs_passphrase =
            !self.new.is_empty() && !self.new.has_passphrase() && self.others != Others::Drop;
        let (key, old) = self.old.find_key(slots, header, self.context, name, needs_passphrase)?;
        let kept = self.kept(slots, &key, old, name)?;

        let mut parties = self.new.for_writing()?;
        parties.extend(kept.into_iter().map(Party::Kept));
        let locked_out = || {
            Failure::new(
                name,
                "no given key or passphrase would open the result; give one whose slot stays, or add --to",
            )
        };
        if parties.is_empty() {
            return Err(locked_out());
        }
        let slots = self.new.blame(Slots::new(&key, &parties, self.context), name)?;
        if let Some(both) = self.dropped.iter().find(|dropped| dropped.is_among(&slots)) {
            return Err(Failure::new(name, format!("{both} is both dropped and a new party"))
                .with(Status::Usage));
        }
        // A slot that is only kept may be damaged, so one must be known to open.
        if self.new.is_empty() {
            self.old.open(&slots, header, self.context, name).map_err(|_| locked_out())?;
        }
        Ok((key, slots))
    }

    /// The positions of the slots that stay as they are. `old` are the parties that the user has shown to hold.
    fn kept(
        &self,
        slots: &Slots,
        key: &FileKey,
        old: Vec<Party<'_>>,
        name: &str,
    ) -> Result<Vec<usize>> {
        if self.new.is_empty() {
            let staying = slots.list().enumerate().filter(|&(_, slot)| !self.is_dropped(slot));
            return Ok(staying.map(|(position, _)| position).collect());
        }
        if self.others == Others::Drop {
            return Ok(Vec::new());
        }
        // Any new passphrase replaces the old one, so we can refuse before we ask for it.
        let passphrase = self.new.has_passphrase().then_some(Party::Passphrase(""));
        let mut others =
            key.other_slots(&[old, self.new.keys().chain(passphrase).collect()].concat());
        // A key that is disabled in a given keyring cannot open its slot, which is still that party's.
        let is_retired = |slot| {
            let mut named =
                self.old.keys().chain(self.new.keys()).filter_map(|party| party.key_named_by(slot));
            named.any(|key| key.status != Enabled)
        };
        others.retain(|&(_, slot)| !self.is_dropped(slot) && !is_retired(slot));
        let keeps_passphrase = others.iter().any(|&(_, slot)| slot == SlotInfo::Passphrase);
        if self.others == Others::Keep && keeps_passphrase && self.old.has_passphrase() {
            let cause = "the passphrase does not open it, so the old one would stay; check it, or leave it out";
            return Err(Failure::new(name, cause).with(Status::Locked));
        }
        if self.others == Others::Refuse && !others.is_empty() {
            let found = Vec::from_iter(others.iter().map(|(_, slot)| slot.to_string())).join(", ");
            let cause = format!(
                "it has other parties, who would be locked out; their slots name {found} (unverified); \
                 add --keep-others to keep them, or --drop-others to lock them out"
            );
            return Err(Failure::new(name, cause));
        }
        Ok(others.into_iter().map(|(position, _)| position).collect())
    }

    /// Whether the file is already as asked. The old parties may no longer open it.
    pub fn is_done(&self, slots: &Slots, header: &[u8]) -> Result<bool> {
        if slots.as_bytes().is_empty() || slots.list().any(|slot| self.is_dropped(slot)) {
            return Ok(false);
        }
        let (new, mut rest) = (self.new.for_writing()?, Vec::from_iter(slots.list().enumerate()));
        if new.is_empty() {
            return Ok(true);
        }
        for &party in &new {
            let Some(position) = self.current_slot(party, slots, header) else { return Ok(false) };
            rest.retain(|slot| slot.0 != position);
        }
        let is_replaced = |slot| {
            self.old.keys().chain(self.new.keys()).any(|party| party.key_named_by(slot).is_some())
                || slot == SlotInfo::Passphrase && self.old.has_passphrase()
        };
        // A key without an id names no slot, so only trying tells whether it still has one.
        let is_held = |party| {
            slots.open(header, &[party], self.context).is_ok_and(|key| {
                let others = key.other_slots(&[party]);
                rest.iter().any(|slot| !others.contains(slot))
            })
        };
        Ok(rest.iter().all(|&(_, slot)| self.others == Others::Keep && !is_replaced(slot))
            && !self.old.keys().any(is_held))
    }

    /// The position of a slot that is as `party` would write it. That of a public key goes by its name.
    fn current_slot(&self, party: Party<'_>, slots: &Slots, header: &[u8]) -> Option<usize> {
        let is_primary = |slot| party.key_named_by(slot).map(|key| key.is_primary);
        if matches!(party, Party::Public(_)) {
            return slots.list().position(|slot| is_primary(slot) == Some(true));
        }
        let others = slots.open(header, &[party], self.context).ok()?.other_slots(&[]);
        let (position, slot) = slots.list().enumerate().find(|slot| !others.contains(slot))?;
        let is_current = matches!(party, Party::Passphrase(_)) || is_primary(slot) == Some(true);
        is_current.then_some(position)
    }
}
