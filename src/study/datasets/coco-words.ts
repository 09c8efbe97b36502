/** Everyday words for COCO's classes, in the form of CHAIR's list: a class, then its other names. */
export const COCO_WORDS = `
person, man, woman, boy, girl, child, kid, baby, toddler, teenager, adult, lady, gentleman, guy, male, female, mother, father, bride, groom, player, batter, catcher, pitcher, umpire, athlete, skier, snowboarder, surfer, skateboarder, skater, cyclist, biker, motorcyclist, rider, driver, passenger, pedestrian, spectator, tourist, customer, vendor, worker, chef, student, officer, policeman, soldier
bicycle, bike
car, automobile, sedan, suv, van, minivan, taxi, jeep
motorcycle, motorbike, motor bike, dirt bike, scooter, moped
airplane, plane, aeroplane, aircraft, airliner, jet
bus, minibus
train, locomotive, tram
truck, lorry, pickup, firetruck
boat, ship, sailboat, yacht, ferry, canoe, kayak
traffic light, traffic signal, stoplight
fire hydrant, hydrant
bird, pigeon, seagull, duck, goose, swan, parrot, owl, eagle
cat, kitten, kitty
dog, puppy
horse, pony, foal
sheep, lamb
cow, cattle, bull, calf, ox
backpack, rucksack
handbag, purse
tie, necktie, bow tie
suitcase, luggage
sports ball, ball
baseball bat, bat
baseball glove, mitt
tennis racket, racket, racquet
wine glass, wineglass
cup, mug
sandwich, burger, hamburger
hot dog, hotdog
donut, doughnut
cake, cupcake
chair, armchair, stool
couch, sofa
potted plant, houseplant
dining table, table, desk
toilet, urinal
tv, television, monitor
laptop, laptop computer
remote, remote control
cell phone, phone, cellphone, smartphone
oven, stove
refrigerator, fridge
teddy bear, teddy
hair drier, hair dryer, hairdryer
`;
