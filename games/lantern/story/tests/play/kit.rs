//! The kit's parts, with Lantern's theme and maps.

use crate::{PLAYTHROUGH, console};
use dimetric_kit::host::{Sight, Sram};
use dimetric_kit::ui::{Ink, Place, Ui, slot};
use dimetric_kit::{Buttons, Console, Door, Found, Key, Progress, Prompt, Saves, Speaker};
use lantern_story::{NAME, THEME, VERSION, art, maps};

fn reader(sram: &Sram) -> Box<Console> {
    console(sram, |sight| Some(sight.read_on()))
}

fn picture(ui: &mut Ui) -> Vec<u16> {
    let mut pixels = vec![0xFFFF; 240 * 160];
    while ui.paint() {}
    ui.draw(&mut pixels);
    pixels
}

#[test]
fn any_text_wraps_within_its_width_and_loses_no_letter() {
    let mut random = fastrand::Rng::with_seed(1);
    let letters = Vec::from_iter("aeiWméÅß♥…*    \n".chars());
    for _ in 0..2000 {
        let text = String::from_iter(
            (0..random.usize(..120)).map(|_| letters[random.usize(..letters.len())]),
        );
        let (width, ink) = (random.i32(12..200), |text: &str| {
            text.replace([' ', '\n', '*'], "")
        });
        let pages = THEME.pages(&text, width, 3);
        assert_eq!(ink(&pages.concat()), ink(&text));
        for page in pages {
            assert!(
                page.lines().count() <= 3
                    && page
                        .lines()
                        .all(|it| THEME.width(it.trim_end_matches([' ', '*'])) <= width),
                "{page:?} in {width}"
            );
        }
    }
    assert_eq!(
        THEME.pages("one *two three* four\n\nfive", THEME.width("one two"), 1),
        ["one *two", "*three*", "four", "five"]
    );
    assert_eq!(THEME.width("雪"), THEME.width("?"));
}

#[test]
fn typed_text_ends_as_the_same_text_drawn_at_once() {
    const TEXT: &str = "Ångström's *café* ♥ is\nopen, jolly Zoë; ÀÉÎÕÜ gjpqy\nand a third line, across the pieces' edges";
    let [mut plain, mut typed] = [(); 2].map(|()| Ui::new(&THEME));
    let [mut one, mut other] = [(); 2].map(|()| THEME.window(232, 46));
    one.text(8, 7, Ink::TEXT, TEXT);
    other.typed(8, 7, Ink::TEXT, TEXT);
    plain.put(slot::FREE, 4, 100, one);
    typed.put(slot::FREE, 4, 100, other);
    for letters in 0..TEXT.chars().count() {
        typed.type_up_to(letters);
        assert!(picture(&mut typed) != picture(&mut plain));
    }
    typed.type_up_to(usize::MAX);
    assert!(picture(&mut typed) == picture(&mut plain));
}

#[test]
fn a_bar_is_as_full_as_its_value_and_nothing_off_its_panel_is_drawn() {
    for (value, full) in [(-3, 0), (0, 0), (1, 1), (50, 20), (100, 40), (i32::MAX, 40)] {
        let (mut ui, mut panel) = (Ui::new(&THEME), THEME.clear(40, 8));
        panel
            .bar(0, 2, 40, [value, 100], Ink::EMPHASIS)
            .fill(-50, -50, 20, 20, Ink::EMPHASIS)
            .text(900, -900, Ink::EMPHASIS, "far");
        ui.put(slot::FREE, 3, 3, panel);
        ui.put(99_usize, 0, 0, THEME.window(9999, 9999));
        assert_eq!(
            picture(&mut ui)
                .iter()
                .filter(|&&it| it == THEME.palette[11])
                .count(),
            4 * full
        );
    }
}

#[test]
fn a_long_menu_scrolls_and_a_question_stops_a_skip() {
    let labels = ["a"; 30];
    let mut chooser = console(&Sram::new(&[]), |sight| {
        Some(sight.tap(if matches!(sight.prompt, Prompt::Menu(_, 25)) {
            Buttons::A
        } else {
            Buttons::UP
        }))
    });
    assert_eq!(
        chooser.choose(Place::Centre { top: 4 }, &labels),
        Ok(Some(25))
    );

    let hurried = |sight: &mut Sight| {
        Some(if let Prompt::Menu(..) = sight.prompt {
            sight.tap(Buttons::A)
        } else {
            Buttons::START
        })
    };
    let (mut console, speaker) = (
        console(&Sram::new(&[]), hurried),
        Speaker {
            name: "Gran",
            portrait: Some(&art::FACE_GRAN),
        },
    );
    let answer = console.cutscene(|c| {
        c.say(speaker, "This is never read.")?;
        c.wait(10_000)?;
        c.ask(speaker, "Tea?", &["Yes", "No"])
    });
    assert_eq!(answer, Ok(0));
    assert!(console.machine.pages.is_empty() && console.machine.frames < 30);
    assert!(picture(&mut console.ui).iter().all(|&it| it == 0xFFFF));
}

#[test]
fn flags_and_switches_last_between_visits_and_through_a_save() {
    use maps::crossroads::switches::BEACON;
    let (sram, crossroads) = (
        Sram::new(&[]),
        Door {
            map: "crossroads",
            marker: "start",
        },
    );
    let mut first = reader(&sram);
    first.progress = Progress::new(VERSION);
    first.enter(crossroads).unwrap();
    first.set_switch(BEACON, "open").unwrap();
    first.progress.set_count(Key::new("gold"), -70_000);
    first
        .enter(Door {
            map: "lane",
            ..crossroads
        })
        .unwrap();
    first.save().unwrap();

    let mut second = reader(&sram);
    second.enter(crossroads).unwrap();
    assert_eq!(second.stage.switch(BEACON), Ok("shut"));
    second.progress = second.load(VERSION).unwrap().unwrap();
    assert_eq!(
        (
            second.last_door().unwrap().map,
            second.progress.count(Key::new("gold"))
        ),
        ("lane", -70_000)
    );
    second.enter(crossroads).unwrap();
    assert_eq!(second.stage.switch(BEACON), Ok("open"));
    assert!(
        second
            .enter(Door {
                map: "atlantis",
                ..crossroads
            })
            .is_err()
            && second.machine.pages.is_empty()
    );
}

/// The fixture is a cartridge of format 1, on the way up the tower. It must load for ever.
#[test]
fn a_save_of_the_first_version_goes_on() {
    let mut console = reader(&Sram::new(include_bytes!("version-1.sav")));
    console.progress = console.load(VERSION).unwrap().unwrap();
    assert_eq!(
        console.last_door(),
        Some(Door {
            map: "tower",
            marker: "from_yard"
        })
    );
    assert_eq!(console.progress.count(lantern_story::EMBERS), 3);
    let chest = maps::CELLAR.marker("chest").unwrap();
    assert!(console.progress.has(Key::of(&maps::CELLAR, &chest)));
    console
        .enter(Door {
            map: "crossroads",
            marker: "start",
        })
        .unwrap();
    assert_eq!(console.stage.switch("beacon"), Ok("open"));
}

#[test]
fn a_power_cut_at_any_byte_leaves_the_old_save_or_the_new() {
    let visits = &PLAYTHROUGH.visits;
    let read = |bytes: &[u8]| Saves::open(&Sram::new(bytes), NAME).read();
    let Found::Save(new) = read(&PLAYTHROUGH.sram) else {
        panic!("no save")
    };
    for before in [
        &visits[0].sram,
        &visits[1].sram,
        &visits[visits.len() - 2].sram,
    ] {
        let (sram, old, mut cut, mut kept) =
            (Sram::new(before), read(before), before.clone(), [0; 2]);
        assert!(Saves::open(&sram, NAME).write(&new));
        for (at, byte) in sram.writes() {
            cut[at] = byte;
            kept[[&old, &Found::Save(new.clone())]
                .iter()
                .position(|it| **it == read(&cut))
                .expect("the old or the new")] += 1;
        }
        assert!(kept[0] > 100 && kept[1] > 100, "{kept:?}");
    }
}

#[test]
fn with_any_bit_of_its_headers_flipped_a_save_is_whole_or_the_player_is_told() {
    let (whole, mut told) = (
        Saves::open(&Sram::new(&PLAYTHROUGH.sram), NAME).read(),
        None,
    );
    for bit in 128 * 8..384 * 8 {
        let mut bytes = PLAYTHROUGH.sram.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        match Saves::open(&Sram::new(&bytes), NAME).read() {
            Found::OlderSave(_) => told = Some(bytes),
            found => assert_eq!(found, whole, "bit {bit}"),
        }
    }
    let mut console = reader(&Sram::new(&told.unwrap()));
    assert!(console.load(VERSION).unwrap().is_some());
    assert!(console.machine.pages[0].contains("The one before"));
}

#[test]
fn a_newer_save_is_kept_and_a_damaged_one_is_reported() {
    let sram = Sram::new(&[]);
    let mut newer = reader(&sram);
    newer.progress = Progress::new(VERSION + 1);
    newer.save().unwrap();
    let (before, mut older) = (sram.bytes(), reader(&sram));
    assert_eq!(older.load(VERSION), Ok(None));
    older.save().unwrap();
    assert!(sram.bytes() == before);

    assert!(Saves::open(&sram, NAME).write(&[1, 1, 200]));
    let mut console = reader(&sram);
    assert_eq!(console.load(VERSION), Ok(None));
    assert!(console.machine.pages[0].contains("damaged"));
}
