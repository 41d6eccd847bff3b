use super::player::{Player, Prompt};
use super::script::{self, MAPS};
use dimetric_emulator::Keys;
use snowball_rules::*;
fn shot(p: &Player, m: usize, what: &str) { p.gba.screen().save_png(format!("/tmp/h16/shots/{m}_{:06}_{what}.png", p.gba.frames_run())); }
fn on(p: &mut Player, m: usize) { let mut n = 0; loop { match p.prompt() {
  Prompt::Page => { p.wait(25); shot(p, m, "page"); p.press(Keys::A); }
  Prompt::None | Prompt::Thinking => { p.wait(1); n += 1; if n % 8 == 0 { shot(p, m, "run") } }
  _ => break } } }
#[test] #[ignore]
fn shots() {
    for m in [0, 3, 4, 5] {
        let mut p = Player::watching(None);
        p.start(m as u32, (m == 0).then_some(Skill::Easy));
        let f = script::field(MAPS[m]); let seed = p.telemetry().seed;
        let steps = if m == 0 { script::victory(&f, seed) } else { script::play(&f, Battle::new(&f, &Lineup::EVEN, seed), [Skill::Hard; 2], 0).0 };
        let mut saved = false;
        for s in &steps {
            if m == 0 && s.before.active().team() == Team::Red { continue }
            on(&mut p, m);
            if m == 4 && !saved && s.before.raised_bridge(&f) == Some(1) && s.before.can_undo() && p.prompt() == Prompt::Orders {
                saved = true; p.press(Keys::R); p.settle(); p.press(Keys::START); p.choose(Prompt::Pause, 2); p.asked();
                let sram = p.gba.sram().to_vec(); std::fs::write("/tmp/h16/version-2.sav", &sram).unwrap();
                p = Player::watching(Some(&sram)); p.choose(Prompt::Title, 0); p.wait(4000); on(&mut p, m);
            }
            match s.command { Command::Attack(a, _) if m == 0 => { p.choose(Prompt::Orders, 1 + (a == Attack::Special) as u32); on(&mut p, m); p.press(Keys::B); }
              Command::End(_) => { on(&mut p, m) } _ => {} }
            p.prepare(&s.before, s.command); p.settle();
            shot(&p, m, match s.command { Command::Attack(..) => "aim", Command::Move(_) => "move", _ => "end" });
            p.press(Keys::A);
        }
        on(&mut p, m); p.wait(20); shot(&p, m, "result");
    }
}
