use snowball_rules::*;
#[test]
#[ignore]
fn tune() {
    let name = std::env::var("MAP").unwrap();
    let path = format!("{}/../../../maps/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let map = dimetric_bake::bake_map(path, &dimetric_bake::Options::default().turn_steps(0))
        .unwrap()
        .leak();
    let n: u32 = std::env::var("N").unwrap().parse().unwrap();
    for line in std::fs::read_to_string("/tmp/h16/cands").unwrap().lines() {
        let v: Vec<i32> = line
            .split_whitespace()
            .map(|s| s.parse().unwrap())
            .collect();
        let mut buf = vec![0; Field::WORDS];
        let base = Field::new(&map, &mut buf).unwrap();
        let mut b2 = vec![0; Field::WORDS];
        let t = dimetric::terrain::Terrain::new(map.terrain().unwrap(), &mut b2).unwrap();
        let f = Field::from_parts(t, dimetric::tactics::Obstacles::of(&map), |m| {
            let i = [
                "blue-1", "blue-2", "blue-3", "blue-4", "red-1", "red-2", "red-3", "red-4",
            ]
            .iter()
            .position(|x| *x == m);
            match i {
                Some(i) if !v.is_empty() => Some(base.position(dimetric::tactics::Spot {
                    cell: dimetric::space::Cell::new(v[3 * i] as i16, v[3 * i + 1] as i16),
                    level: dimetric::terrain::Level::ALL[v[3 * i + 2] as usize],
                })),
                _ => map.marker(m).ok().map(|m| m.position),
            }
        });
        let Ok(f) = f else {
            println!("R {line} : {:?}", f.err());
            continue;
        };
        let mut out = String::new();
        for skill in [Skill::Normal, Skill::Hard] {
            let (mut w, mut q, mut turns, mut dusk, mut moved) = (0, 0, 0, 0, 0);
            for seed in 0..n {
                let mut b = Battle::new(&f, &Lineup::EVEN, seed);
                let (mut o, mut t) = (Opponent::new(skill), false);
                while b.winner().is_none() {
                    let c = o.decide(&b, &f);
                    if b.turn() <= 8 && matches!(c, Command::Attack(..)) {
                        t = true
                    }
                    if let Command::Move(s) = c {
                        moved += u32::from(s.level != b.unit(b.active()).spot.level)
                    }
                    b.apply(&f, c).unwrap();
                }
                w += u32::from(b.winner() == Some(Team::Blue));
                q += u32::from(t);
                turns += u32::from(b.turn());
                dusk += u32::from(b.turn() >= 70);
            }
            out += &format!(
                " | blue {} quick {} turns {} dusk {} levels {}",
                100 * w / n,
                100 * q / n,
                turns / n,
                100 * dusk / n,
                moved / n
            );
        }
        println!("R {line} :{out}");
    }
}
